#include "analysis/summary.h"

#include "stats/correlation.h"

typedef struct {
  const Output *output;
  double *values;
  size_t per_cell;
} Column;

static void column_clear(void *column) { g_free(((Column *)column)->values); }

/* Outputs that no run has, such as running speech without sentences, are not shown. */
static Status read_columns(Results *results, bool all, GArray *columns) {
  for (const Output *output = results->study->model->outputs; output->name; output++) {
    const bool single = output->layout == PER_RUN && !output->axes[0];
    if (!(output->summary_decimals || (all && single)) ||
        !dataset_has(results->dataset, output->name))
      continue;
    g_autofree double *values = NULL;
    size_t count = 0;
    TRY(results_numbers(results, output->name, &values, &count));
    if (single && !spread_of(values, narrow(count), 1).n) continue;
    const Column column = {output, g_steal_pointer(&values), count / design_cells(results->study)};
    g_array_append_val(columns, column);
  }
  return PERCEPT_OK;
}

static int decimals(const Output *output) {
  if (output->summary_decimals) return MAX(0, output->summary_decimals);
  return output->type == VALUE_INT ? 0 : 3;
}

static void add_measure(Sheet *sheet, bool lengthwise, const char *name, double value,
                        int decimals) {
  if (lengthwise) sheet_text(sheet, "measure", name);
  sheet_number(sheet, lengthwise ? "value" : name, value, decimals);
  if (lengthwise) sheet_end_row(sheet);
}

Status summary_print(Results *results, bool all, bool csv, FILE *out) {
  const Study *study = results->study;
  const int runs = design_runs(study);
  const bool lengthwise = !csv && !study->factor_count;
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
  g_array_set_clear_func(columns, column_clear);
  TRY(read_columns(results, all, columns));
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int cell = 0; cell < design_cells(study); cell++) {
    int finished = 0;
    for (int run = 0; run < runs; run++) finished += results->finished[cell * runs + run] != 0;
    design_add_columns(study, cell, sheet);
    add_measure(sheet, lengthwise, "runs", finished, 0);
    for (guint c = 0; c < columns->len; c++) {
      const Column *column = &g_array_index(columns, Column, c);
      const Spread spread =
          spread_of(column->values + cell * column->per_cell, narrow(column->per_cell), 1);
      add_measure(sheet, lengthwise, column->output->name, spread.mean, decimals(column->output));
      if (!column->output->axes[0]) continue;
      g_autofree char *name =
          g_strconcat(column->output->axes[0], "s_with_", column->output->name, NULL);
      add_measure(sheet, lengthwise, name, spread.n / (double)finished, 1);
    }
    if (!lengthwise) sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}
