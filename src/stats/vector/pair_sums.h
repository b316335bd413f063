/* Pearson's r between runs, each pair over the items that both have. */
#pragma once

#include <math.h>
#include <stddef.h>

enum { FEWEST_ITEMS = 3 };

/* Run r has the entries from starts[r] up to starts[r + 1]. */
typedef struct {
  const size_t *starts;
  const int *items;
  const double *values;
} SparseRuns;

/* For each run: the sum of r over its valid pairs, and their number. */
typedef struct {
  double *sums, *counts;
} PairTotals;

/* n times the sum of squares about the mean, or NaN if the items are too few or all alike. */
static inline double pair_spread(double n, double sum, double squares) {
  const double spread = n * squares - sum * sum;
  return ((n >= FEWEST_ITEMS) & (spread > 1e-12 * n * squares)) ? spread : NAN;
}

/* From sums over the common items; NaN for a pair that is left out. */
static inline double pair_r(double n, double x, double y, double xx, double yy, double xy) {
  return (n * xy - x * y) / sqrt(pair_spread(n, x, xx) * pair_spread(n, y, yy));
}
