#include "analysis/runs/survey.h"

#include "base/files.h"

static Status find_trials(const Sources *sources, Survey *self) {
  int found = 0;
  for (const char *const *path = sources->paths; *path; path++) {
    g_autoptr(Results) results = NULL;
    TRY(results_open(*path, sources->models, &results));
    if (dataset_has(results->dataset, self->model->items->of_trials->label))
      self->with_trials[found++] = *path;
    else
      self->without_trials = *path;
  }
  return PERCEPT_OK;
}

Status survey_sources(const Sources *sources, bool of_trials, Survey *self) {
  const guint count = g_strv_length((char **)sources->paths);
  self->with_trials = g_new0(const char *, count + 1);
  guint result_files = 0;
  for (const char *const *path = sources->paths; *path; path++)
    result_files += dataset_is_netcdf(*path) || path_has_extension(*path, "nc");
  if (!result_files) return PERCEPT_OK;
  REQUIRE(result_files == count,
          "result files and tables cannot be mixed; `percept export` makes a table");
  g_autoptr(Results) first = NULL;
  TRY(results_open(sources->paths[0], sources->models, &first));
  self->model = first->study->model;
  const Items *items = self->model->items;
  REQUIRE(items, "%s: the model has no results for each item", first->path);
  g_autofree const char **labels = bundle_texts(first->labels, items->axis, NULL);
  self->labels = g_strdupv((char **)labels);
  return of_trials && items->of_trials ? find_trials(sources, self) : PERCEPT_OK;
}

void survey_clear(Survey *self) {
  g_strfreev(self->labels);
  g_free((void *)self->with_trials);
}
