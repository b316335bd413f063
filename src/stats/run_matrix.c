#include "stats/run_matrix.h"

#include "stats/pairwise.h"

/* The six sums are held for this many rows at a time. */
enum { PANEL_ROWS = 64 };

Columns *run_matrix(const Grid *grid, const double *times, int runs, int items) {
  g_auto(Operands) operands = operands_create(times, NULL, runs, items);
  Columns *matrix = columns_create(grid, runs, runs);
  const int height = MIN(PANEL_ROWS, runs);
  Columns *left[PAIR_SUMS], *right[PAIR_SUMS], *panels[PAIR_SUMS];
  double *sums[PAIR_SUMS];
  for (int s = 0; s < PAIR_SUMS; s++) {
    left[s] = columns_from(grid, items, runs, first_operand(&operands, s));
    right[s] = columns_from(grid, items, runs, second_operand(&operands, s));
    panels[s] = columns_create(grid, height, runs);
    sums[s] = panels[s]->data;
  }
  for (int next = 0; next < runs; next += height) {
    const int first = MIN(next, runs - height); /* the last panel may overlap */
    for (int s = 0; s < PAIR_SUMS; s++) columns_dots(left[s], first, right[s], panels[s]);
    pair_correlations(sums, (size_t)height * matrix->own.count, sums[0]);
    for (size_t c = 0; c < (size_t)matrix->own.count; c++)
      memcpy(matrix->data + c * runs + first, sums[0] + c * height, height * sizeof(double));
  }
  for (int s = 0; s < PAIR_SUMS; s++) {
    columns_destroy(left[s]);
    columns_destroy(right[s]);
    columns_destroy(panels[s]);
  }
  return matrix;
}
