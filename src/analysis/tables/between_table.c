/* Correlations between cells' means. Runs with one number share random draws, which inflates r, so
   unpaired_r crosses the even runs of one cell with the odd runs of the other. */
#include "analysis/tables/tables.h"

static double *half_means(const Cell *cell, int items, int parity) {
  g_autoptr(RunValues) half = run_values_create();
  for (int run = 0; run < cell_runs(cell); run++)
    if (cell_run_name(cell, run).number % 2 == parity)
      run_values_add(half, run_entries(cell->values, run));
  g_autofree Spread *spreads = run_values_spreads(half, items);
  return spread_means(spreads, items);
}

void print_between(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  const int items = item_count(ensemble), cells = cell_count(ensemble);
  g_autoptr(GPtrArray) even = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) odd = g_ptr_array_new_with_free_func(g_free);
  for (int c = 0; c < cells; c++) {
    g_ptr_array_add(even, half_means(cell_at(ensemble, c), items, 0));
    g_ptr_array_add(odd, half_means(cell_at(ensemble, c), items, 1));
  }
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int a = 0; a < cells; a++)
    for (int b = a + 1; b < cells; b++) {
      const Correlation whole = pearson(self->cells[a].means, self->cells[b].means, items);
      const double even_with_odd = pearson(even->pdata[a], odd->pdata[b], items).r;
      const double odd_with_even = pearson(odd->pdata[a], even->pdata[b], items).r;
      cell_add_columns(ensemble, cell_at(ensemble, a), "_1", sheet);
      cell_add_columns(ensemble, cell_at(ensemble, b), "_2", sheet);
      sheet_number(sheet, "n", whole.n, 0);
      sheet_number(sheet, "r", whole.r, 3);
      sheet_number(sheet, "unpaired_r", (even_with_odd + odd_with_even) / 2, 3);
      sheet_end_row(sheet);
    }
}
