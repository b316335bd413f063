/* Chooses the best of several candidates on some items, and measures its fit on the others. */
#pragma once

#include "stats/interval.h"

/* A model's values and people's, for each item or as symmetric items x items. NaN is missing. */
typedef struct {
  const double *model, *human;
} Candidate;

typedef struct {
  const Candidate *candidates;
  int count, items;
  bool of_pairs;
} Contest;

typedef struct {
  int best;            /* on all the items; -1 if no candidate has a correlation */
  int n;               /* its items or pairs */
  double best_r;       /* its correlation, which the choice inflates */
  double chosen_share; /* of the folds that chose it too */
  Interval held_out;
} Validation;

/* Fails if the items are too few for so many folds. */
Status cross_validate(const Contest *contest, int folds, Validation *result);
