/* Correlations between symmetric matrices, over the pairs of different items that all of them
   have. Pairs that share an item are not independent, so intervals leave out one item at a time. */
#pragma once

#include "stats/interval.h"

typedef struct {
  int pairs;
  Interval r;       /* of x with y */
  Interval partial; /* the same, given the rival */
  Interval gain;    /* r, less the rival's correlation with y */
} PairFit;

/* Each is items x items. `rival` may be NULL. */
PairFit pair_fit(const double *x, const double *y, const double *rival, int items);
