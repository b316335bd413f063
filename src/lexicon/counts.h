/* Tables of words or letters with their frequencies, with or without a header. */
#pragma once

#include "tables/table.h"

#define LETTER_NAMES "letter letters lettre lettres buchstabe character char"
#define WORD_NAMES                                                                                 \
  "word words spelling ortho orth orthography wordform mot wort woord palabra parola"
#define ENTRY_NAMES "item entry headword token term form | lemma lemme"
#define LOG_COUNT_NAMES "zipf zipf* *zipf lg10wf lgsubtlwf log10freq log10frequency"
#define RANK_NAMES "rank rang ranking *rank rank*"
/* Counts come before shares, which come before logarithms and ranks. */
#define FREQUENCY_NAMES                                                                            \
  "frequency freq fréquence häufigkeit frequenz frecuencia | "                                   \
  "count counts freqcount tokencount occurrences anzahl | freqfilms2 | freqlivres | "              \
  "freqsubtlex subtlwf tokenpermillionwords permillion fpm fpmw | "                                \
  "percent percentage tokenpercent share proportion probability | "                                \
  "n | freq* *freq frequency* *frequency *count | " LOG_COUNT_NAMES " | logfreq logfrequency "     \
  "logcount lnfreq logfreqhal | " RANK_NAMES

enum { CELEX_SEPARATOR = '\\' };

/* The user's names for the columns, and the value of repeated_words; each may be NULL. */
typedef struct {
  const char *word, *frequency, *repeats;
} CountColumns;

enum { COUNTS_ITEM, COUNTS_VALUE };

typedef struct {
  Table *table;
  double *values; /* for each row; 0 where the count is a copy of an earlier row's */
  int added;      /* rows that add to the count of an earlier one */
  /* The values are no counts, but only put the items in order: higher is more frequent. */
  bool only_order;
} Counts;

/* Rows without an item or a value are left out, and counted in the table's reading. */
Status counts_parse(const char *path, const char *text, CountColumns columns, Counts **counts);
void counts_destroy(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_destroy)

/* Reads a role that has FREQUENCY_NAMES: counts from counts or their decimal logarithms, and only
   an order from ranks or other logarithms. NaN where there is none; NULL without the column.
   `repeats` is the value of repeated_words, or NULL. */
Status frequencies_of_role(const Table *table, int role, const char *repeats, double **values,
                           bool *only_order);
