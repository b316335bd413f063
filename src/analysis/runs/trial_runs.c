#include "analysis/runs/trial_runs.h"

#include "analysis/runs/item_outputs.h"
#include "analysis/runs/pooling.h"
#include "model/experiment.h"

typedef struct {
  Ensemble *ensemble;
  const TrialReader *reader;
  const Results *results;
  Pool *pool;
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

static Status show_columns(const Gatherer *self, int job) {
  const Study *study = self->results->study;
  const Parameters parameters = design_parameters(study, job / design_runs(study));
  const Value *trials = experiment_trials(&parameters);
  g_auto(Carried) columns = carried_find(self->results->manifest, trials ? trials->text : "");
  return self->reader->see_columns(&columns, self->reader->context);
}

static Status add_run(int job, const Bundle *record, void *context) {
  const Gatherer *self = context;
  const Model *model = self->results->study->model;
  if (!bundle_count(record, model->items->trials.item, 1)) return PERCEPT_OK;
  if (self->reader->see_columns) TRY(show_columns(self, job));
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
    reader->begin_file(results, needed, reader->context);
    g_ptr_array_add(needed, NULL);
    pool_begin_file(pool, results);
    TRY(results_each_record(results, (const char *const *)needed->pdata, add_run, &self));
  }
  TRY(pool_finish(pool, ensemble));
  for (int c = cell_count(ensemble) - 1; c >= 0; c--)
    if (!cell_runs(cell_at(ensemble, c))) g_ptr_array_remove_index(ensemble->cells, c);
  return PERCEPT_OK;
}
