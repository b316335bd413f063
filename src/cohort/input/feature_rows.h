/* Finds a lexicon's phones among the rows of a table of features. */
#pragma once

#include "tables/table.h"

enum { MOST_SEGMENTS = 4 };

/* The rows whose mean gives a phone's features: one, or one for each segment of a diphthong. */
typedef struct {
  int count, rows[MOST_SEGMENTS];
} Match;

/* `column` has the table's labels, `is_feature` has a flag for each column, and `phones` ends with
   NULL. Fails, naming them, if any of the phones has no row, or rows that disagree. */
Status feature_rows_match(const Table *table, int column, const bool *is_feature,
                          const char *const *phones, Match *matches);
