/* Gathers what the model finds wrong with finished runs. */
#include "store/results.h"

enum { MOST_LINES = 10 };

typedef struct {
  const Study *study;
  int cell, runs, concerned, cells_concerned; /* the middle two count within the cell */
  const char *concern;                        /* its first */
  GString *lines;
} Tally;

static void finish_cell(Tally *tally) {
  tally->cells_concerned += tally->concerned > 0;
  if (tally->concerned && tally->cells_concerned <= MOST_LINES) {
    g_autofree char *cell = design_describe(tally->study, tally->cell);
    g_string_append_printf(tally->lines, WARNING_PREFIX "%d of %d runs%s%s: %s.\n",
                           tally->concerned, tally->runs, cell[0] ? " with " : "", cell,
                           tally->concern);
  }
  tally->runs = 0;
  tally->concerned = 0;
}

static Status add_run(int job, const Bundle *record, void *context) {
  Tally *tally = context;
  const int cell = job / design_runs(tally->study);
  if (cell != tally->cell) finish_cell(tally);
  tally->cell = cell;
  const Parameters parameters = design_parameters(tally->study, cell);
  const char *concern = tally->study->model->concern(&parameters, record);
  if (concern && !tally->concerned) tally->concern = concern;
  tally->concerned += concern != NULL;
  tally->runs++;
  return PERCEPT_OK;
}

Status results_concerns(Results *results, char **lines) {
  const Model *model = results->study->model;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const Output *output = model->outputs; output->name; output++)
    if (output->layout == PER_RUN) g_ptr_array_add(names, (char *)output->name);
  g_ptr_array_add(names, NULL);
  g_autoptr(GString) text = g_string_new(NULL);
  Tally tally = {.study = results->study, .lines = text};
  if (model->concern)
    TRY(results_each_record(results, (const char *const *)names->pdata, add_run, &tally));
  finish_cell(&tally);
  if (tally.cells_concerned > MOST_LINES)
    g_string_append_printf(text, WARNING_PREFIX "%d more cells have such runs.\n",
                           tally.cells_concerned - MOST_LINES);
  *lines = g_string_free(g_steal_pointer(&text), FALSE);
  return PERCEPT_OK;
}
