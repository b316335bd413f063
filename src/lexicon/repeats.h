/* Words that have several rows in a table of frequencies. Lexique divides a word's count among its
   parts of speech, so the rows must be added. A table with a row for each trial or group gives the
   whole count each time, so they must not. */
#pragma once

#include "base/error.h"

#define REPEATS_KEY                                                                                \
  {                                                                                                \
    "repeated_words", KEY_CHOICE, "auto",                                                          \
        .words = "auto add once", .earlier = "add",                                                \
        .matters_with = "frequency_table word_ranking lexicon",                                    \
        .help = "Whether a frequency that a table repeats for a word is added, or counts once."    \
  }

typedef struct {
  int row;
  int word; /* any number from 0 that its other rows share */
  double count;
} CountedRow;

typedef struct {
  int copies; /* rows that are to be left out */
  int added;  /* other rows of a word that has one already */
} Repeats;

/* Sets `is_copy[row]` for the rows whose count stands in an earlier row of the same word, if `rule`
   is "once". If it is NULL they are set where every repeat is such a copy, and the error asks where
   that is in doubt. `rows` is an array of CountedRow, which is reordered. */
Status repeats_find(const char *path, GArray *rows, const char *rule, bool *is_copy,
                    Repeats *found);

/* Whether the largest of some frequencies could be a logarithm, and is no share. */
static inline bool is_size_of_logarithm(double largest) { return largest > 1 && largest <= 25; }
