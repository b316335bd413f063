/* The six sums behind each pair's r are all matrix products. */
#include "stats/run_matrix.h"

/* The sums are held for this many rows at a time. */
enum { PANEL_ROWS = 64 };
/* Each operand is items x runs, with 0 for a missing item. Values are centred within their run. */
enum { PRESENT, VALUES, SQUARES, OPERANDS };
enum { SUMS = 6 };
/* In the order of pair_r's arguments. */
static const int FACTORS[SUMS][2] = {{PRESENT, PRESENT}, {VALUES, PRESENT},  {PRESENT, VALUES},
                                     {SQUARES, PRESENT}, {PRESENT, SQUARES}, {VALUES, VALUES}};

static void fill_operands(const RunValues *values, Columns *const *operands) {
  const Range own = operands[PRESENT]->own;
  for (int column = 0; column < own.count; column++) {
    const RunEntries run = run_entries(values, own.first + column);
    const double mean = spread_of(run.values, run.count, 1).mean;
    for (int i = 0; i < run.count; i++) {
      const size_t at = (size_t)column * values->item_count + run.items[i];
      const double value = run.values[i] - mean;
      operands[PRESENT]->data[at] = 1;
      operands[VALUES]->data[at] = value;
      operands[SQUARES]->data[at] = value * value;
    }
  }
}

static void store_panel(Columns *const *sums, int first, Columns *matrix) {
  const size_t height = sums[0]->rows;
  for (size_t column = 0; column < (size_t)matrix->own.count; column++) {
    double *r = matrix->data + column * matrix->rows + first;
#pragma omp simd
    for (size_t row = 0; row < height; row++) {
      const size_t at = column * height + row;
      r[row] = pair_r(sums[0]->data[at], sums[1]->data[at], sums[2]->data[at], sums[3]->data[at],
                      sums[4]->data[at], sums[5]->data[at]);
    }
  }
}

Columns *run_matrix(const Grid *grid, const RunValues *values) {
  const int runs = run_count(values), height = MIN(PANEL_ROWS, runs);
  Columns *matrix = columns_create(grid, runs, runs), *operands[OPERANDS], *sums[SUMS];
  for (int o = 0; o < OPERANDS; o++) operands[o] = columns_create(grid, values->item_count, runs);
  for (int s = 0; s < SUMS; s++) sums[s] = columns_create(grid, height, runs);
  fill_operands(values, operands);
  for (int next = 0; next < runs; next += height) {
    const int first = MIN(next, runs - height); /* the last panel may overlap */
    for (int s = 0; s < SUMS; s++)
      columns_dots(operands[FACTORS[s][0]], first, operands[FACTORS[s][1]], sums[s]);
    store_panel(sums, first, matrix);
  }
  for (int o = 0; o < OPERANDS; o++) columns_destroy(operands[o]);
  for (int s = 0; s < SUMS; s++) columns_destroy(sums[s]);
  return matrix;
}
