/* Which of a model's items is which of the people's. */
#pragma once

#include "analysis/people/times.h"
#include "analysis/runs/ensemble.h"

typedef struct {
  int item, row; /* an item of the model, and the row of the join to which it belongs */
} Match;

typedef struct {
  int rows, matched, *item_of_row; /* as in a Join */
  GArray *matches;
} Matching;

/* A word or a trial matches the people's item that is spelt as it is, or as one of its homophones,
   in any case. Of a letter in both cases, the one that the cell drew is taken. */
Matching match_items(const Ensemble *ensemble, const Cell *cell, const GroupTimes *people);
void matching_clear(Matching *matching);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matching, matching_clear)

/* For letters, where people are expected to have each item once: names one that is duplicated,
   unknown or missing. With `common_only`, the last two are allowed. */
Status check_every_item(const Ensemble *ensemble, const GroupTimes *people, const char *path,
                        bool common_only);
