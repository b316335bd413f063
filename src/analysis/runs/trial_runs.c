#include "analysis/runs/trial_runs.h"

#include "analysis/runs/chosen_cells.h"
#include "analysis/runs/columns.h"
#include "analysis/runs/item_outputs.h"
#include "analysis/runs/pooling.h"

typedef struct {
  Ensemble *ensemble;
  const TrialReader *reader;
  const Results *results;
  Pool *pool;
  int trained_on; /* the most trials that a run has left out for that */
} Gatherer;

static bool has_trials(const Results *results) {
  const Items *items = results->study->model->items;
  const Output *output = NULL;
  return items && items->trials.item &&
         results_find(results, items->trials.item, &output) == PERCEPT_OK;
}

double *trial_values(const Model *model, const Bundle *record, const char *name) {
  int count = 0;
  g_autofree double *values = item_output_values(model, record, name, &count);
  return spread_of(values, count, 1).n ? g_steal_pointer(&values) : NULL;
}

static bool *marks_of_trials(const Model *model, const Bundle *record, int *marked) {
  if (!model->items->of_trials) return NULL;
  const Model view = model_of_trials(model);
  return items_trained_on(&view, record, marked);
}

bool *trials_trained_on(const Model *model, const Bundle *record) {
  return marks_of_trials(model, record, &(int){0});
}

static Status show_columns(const Gatherer *self, int job) {
  const int cell = job / design_runs(self->results->study);
  g_auto(Carried) columns = carried_of_cell(self->results, cell);
  return self->reader->see_columns(&columns, self->reader->context);
}

static Status add_run(int job, const Bundle *record, void *context) {
  Gatherer *self = context;
  const Model *model = self->results->study->model;
  if (!bundle_count(record, model->items->trials.item, 1)) return PERCEPT_OK;
  if (self->reader->see_columns) TRY(show_columns(self, job));
  int marked = 0;
  g_free(marks_of_trials(model, record, &marked));
  self->trained_on = MAX(self->trained_on, marked);
  RunName name;
  Cell *cell = pool_cell(self->pool, job, &name);
  TRY(cell_add_run(self->ensemble, cell, name, (RunEntries){0}, NULL));
  return self->reader->add_run(self->ensemble, cell, model, record, self->reader->context);
}

Status ensemble_read_trials(Ensemble *ensemble, const Sources *sources, const TrialReader *reader) {
  g_autoptr(Pool) pool = pool_create(sources->notes);
  Gatherer self = {.ensemble = ensemble, .reader = reader, .pool = pool};
  for (const char *const *path = sources->paths; *path; path++) {
    g_autoptr(Results) results = NULL;
    TRY(sources->open_results(*path, &results));
    REQUIRE(has_trials(results), "%s has no trials; give its study the key trials", *path);
    self.results = results;
    ensemble->items = results->study->model->items;
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    g_ptr_array_add(needed, (char *)ensemble->items->trials.item);
    const Items *of_trials = ensemble->items->of_trials;
    if (of_trials && of_trials->trained_on) g_ptr_array_add(needed, (char *)of_trials->trained_on);
    reader->begin_file(results, needed, reader->context);
    g_ptr_array_add(needed, NULL);
    pool_begin_file(pool, results);
    TRY(results_each_record(results, (const char *const *)needed->pdata, add_run, &self));
  }
  note_trained_on(self.trained_on, sources->notes);
  TRY(pool_finish(pool, ensemble));
  for (int c = cell_count(ensemble) - 1; c >= 0; c--)
    if (!cell_runs(cell_at(ensemble, c))) g_ptr_array_remove_index(ensemble->cells, c);
  return ensemble_keep_cells(ensemble, sources->cells);
}
