/* Tables of words or letters with their frequencies, with or without a header. */
#pragma once

#include "base/table.h"

typedef struct {
  Table *table;
  int rows;
  const char **items;
  double *values; /* 0 where the table has none */
} Counts;

#define WORD_COLUMNS "word words spelling ortho orthography item lemma mot wort entry"
#define FREQUENCY_COLUMNS                                                                          \
  "frequency freq count counts freqcount tokencount tokenpermillionwords freqfilms2 freqlivres "   \
  "freqsubtlex subtlwf occurrences percent percentage tokenpercent fréquence häufigkeit n"

Status counts_parse(const char *path, const char *text, Counts **counts);
void counts_destroy(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_destroy)
