/* Correlations between square matrices, over the cells that all of them have. Cells that share an
   item are not independent, so intervals leave out one item at a time. */
#pragma once

#include "stats/interval.h"

typedef struct {
  int n;            /* cells of the diagonal, and pairs of different items */
  Interval r;       /* of x with y */
  Interval partial; /* the same, given the rival */
  Interval gain;    /* r, less the rival's correlation with y */
} PairFit;

/* Each is items x items, with NaN in the cells that do not count. Both orders of a pair count, as a
   half each, so that the order of the items cannot matter. `rival` may be NULL. */
PairFit pair_fit(const double *x, const double *y, const double *rival, int items);
