#include "stats/pairwise.h"

Operands operands_create(const double *times, const int *order, int runs, int items) {
  const size_t size = (size_t)runs * items;
  double *memory = g_new0(double, 3 * size + 1);
  const Operands operands = {runs, items, memory, memory + size, memory + 2 * size};
  for (size_t run = 0; run < (size_t)runs; run++) {
    const double *row = times + (order ? (size_t)order[run] : run) * items;
    const double mean = spread_of(row, items, 1).mean;
    for (size_t i = 0, at = run * items; i < (size_t)items; i++, at++) {
      if (isnan(row[i])) continue;
      operands.present[at] = 1;
      operands.values[at] = row[i] - mean;
      operands.squares[at] = (row[i] - mean) * (row[i] - mean);
    }
  }
  return operands;
}

void operands_clear(Operands *operands) { g_clear_pointer(&operands->present, g_free); }

void pair_correlations(double *const sums[PAIR_SUMS], size_t count, double *r) {
  const double *n = sums[0], *x = sums[1], *y = sums[2], *xx = sums[3], *yy = sums[4],
               *xy = sums[5];
#pragma omp simd
  for (size_t i = 0; i < count; i++)
    r[i] = (n[i] * xy[i] - x[i] * y[i]) /
           sqrt(pair_spread(n[i], x[i], xx[i]) * pair_spread(n[i], y[i], yy[i]));
}
