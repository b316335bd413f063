#include "analysis/summary.h"

#include "kernels/dispatch.h"
#include "model/items.h"
#include "stats/internal.h"
#include "stats/interval.h"

/* A stored statistic of a cell that gets an interval from its source's runs. */
#define INTERNAL_OUTPUT "internal_correlation"

typedef struct {
  const Output *output;
  Interval *cells;
  int *runs;         /* with a value, in each cell */
  Interval *counted; /* values in a run of each cell */
  bool lacking;      /* in some finished run that should have it */
} Column;

static void column_clear(void *column) {
  g_free(((Column *)column)->cells);
  g_free(((Column *)column)->runs);
  g_free(((Column *)column)->counted);
}

static int finished_runs(const Results *results, int cell) {
  const int runs = design_runs(results->study);
  int finished = 0;
  for (int run = 0; run < runs; run++) finished += results->finished[cell * runs + run] != 0;
  return finished;
}

/* 1 for a share, infinity for another amount, and NaN for what may be negative. */
static double greatest_possible(const Output *output, const double *values, size_t count) {
  const bool unitless = g_strcmp0(output->units, "1") == 0;
  bool share = unitless && output->type != VALUE_INT;
  for (size_t i = 0; i < count; i++) {
    if (values[i] < 0) return NAN;
    if (values[i] > 1) share = false;
  }
  return share ? 1 : INFINITY;
}

static Interval values_in_a_run(const Results *results, int cell, const double *values, int runs,
                                size_t per_run) {
  const int *finished = results->finished + (size_t)cell * design_runs(results->study);
  g_autofree double *counts = g_new0(double, runs);
  for (int run = 0; run < runs; run++)
    counts[run] =
        finished[run] ? (double)spread_of(values + run * per_run, narrow(per_run), 1).n : NAN;
  return interval_within(interval_of_mean(spread_of(counts, runs, 1)), (double)per_run);
}

static Status fill_column(Results *results, Column *column) {
  const Output *output = column->output;
  const bool internal = output->layout == PER_CELL && g_str_equal(output->name, INTERNAL_OUTPUT);
  const int cells = design_cells(results->study);
  const int runs = output->layout == PER_RUN || internal ? design_runs(results->study)
                   : output->layout == PER_DETAIL_RUN    ? MAX(1, results->detail_runs)
                                                         : 1;
  g_autofree double *values = NULL;
  size_t count = 0;
  TRY(results_numbers(results, internal ? output->source : output->name, &values, &count));
  const size_t per_cell = count / cells, per_run = per_cell / runs;
  const double most = greatest_possible(output, values, count);
  column->cells = g_new0(Interval, cells);
  column->runs = g_new0(int, cells);
  column->counted = g_new0(Interval, cells);
  for (int c = 0; c < cells; c++) {
    const double *own = values + c * per_cell;
    column->cells[c] = interval_over_runs(own, runs, per_run, &column->runs[c]);
    if (!isnan(most)) column->cells[c] = interval_within(column->cells[c], most);
    if (output->axes[0]) column->counted[c] = values_in_a_run(results, c, own, runs, per_run);
    column->lacking |= output->layout == PER_RUN && column->runs[c] < finished_runs(results, c);
    if (!internal) continue;
    const Internal agreement = internal_correlation(own, runs, narrow(per_run));
    column->cells[c] = (Interval){agreement.r, agreement.low, agreement.high};
  }
  return PERCEPT_OK;
}

static bool is_single(const Output *output) {
  return output->layout == PER_RUN && !output->axes[0];
}

static bool is_wanted(const Results *results, const Output *output, bool all) {
  const Items *items = results->study->model->items;
  const bool chief =
      output->summary_decimals || (items && g_str_equal(output->name, items->measure));
  return (chief || (all && is_single(output))) && output->layout != RAGGED &&
         output->type != VALUE_TEXT && dataset_has(results->dataset, output->name);
}

/* Outputs that no run has, such as running speech without sentences, are not shown. */
static Status read_columns(Results *results, bool all, GArray *columns) {
  for (const Output *output = results->study->model->outputs; output->name; output++) {
    if (!is_wanted(results, output, all)) continue;
    g_array_append_vals(columns, &(Column){.output = output}, 1);
    Column *column = &g_array_index(columns, Column, columns->len - 1);
    TRY(fill_column(results, column));
    bool any = false;
    for (int c = 0; c < design_cells(results->study); c++) any |= column->runs[c] > 0;
    if (is_single(output) && !any) g_array_set_size(columns, columns->len - 1);
  }
  return PERCEPT_OK;
}

static int decimals(const Output *output) {
  if (output->summary_decimals) return MAX(0, output->summary_decimals);
  return output->type == VALUE_INT ? 0 : 3;
}

/* A study of one cell is shown with a row for each measure. */
typedef struct {
  Sheet *sheet;
  bool lengthwise;
} Page;

static void add_count(Page page, const char *name, int value) {
  if (page.lengthwise) sheet_text(page.sheet, "measure", name);
  sheet_number(page.sheet, page.lengthwise ? "value" : name, value, 0);
  if (!page.lengthwise) return;
  sheet_number(page.sheet, "low", NAN, 0);
  sheet_number(page.sheet, "high", NAN, 0);
  sheet_end_row(page.sheet);
}

static void add_mean(Page page, const char *name, Interval mean, int decimals) {
  if (!page.lengthwise) {
    sheet_estimate(page.sheet, name, name, mean.value, mean.low, mean.high, decimals);
    return;
  }
  sheet_text(page.sheet, "measure", name);
  sheet_number(page.sheet, "value", mean.value, decimals);
  sheet_number(page.sheet, "low", mean.low, decimals);
  sheet_number(page.sheet, "high", mean.high, decimals);
  sheet_end_row(page.sheet);
}

static void add_column(Page page, const Column *column, int cell) {
  const Output *output = column->output;
  add_mean(page, output->name, column->cells[cell], decimals(output));
  if (column->lacking) {
    g_autofree char *name = g_strconcat("runs_with_", output->name, NULL);
    add_count(page, name, column->runs[cell]);
  }
  if (output->axes[0]) {
    g_autofree char *name = g_strconcat(output->axes[0], "s_with_", output->name, NULL);
    add_mean(page, name, column->counted[cell], 1);
  }
}

Status summary_print(Results *results, SummaryOptions options, FILE *out) {
  const Study *study = results->study;
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
  g_array_set_clear_func(columns, column_clear);
  TRY(kernels_select(NULL));
  TRY(read_columns(results, options.all, columns));
  g_autofree char *concerns = NULL;
  TRY(results_concerns(results, &concerns));
  fputs(concerns, options.notes);
  g_autofree const char **varied = design_varied_keys(study);
  g_autoptr(Sheet) sheet = sheet_create(out, options.csv);
  const Page page = {sheet, !options.csv && !varied[0] && design_cells(study) == 1};
  for (int cell = 0; cell < design_cells(study); cell++) {
    if (!page.lengthwise) design_add_columns(study, cell, sheet);
    if (!page.lengthwise) sheet_end_labels(sheet);
    add_count(page, "runs", finished_runs(results, cell));
    for (guint c = 0; c < columns->len; c++)
      add_column(page, &g_array_index(columns, Column, c), cell);
    if (!page.lengthwise) sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}
