#include "percept/results.h"

#include "analysis/correlate.h"
#include "analysis/export.h"
#include "analysis/summary.h"
#include "analysis/tables/contrasts.h"
#include "analysis/tables/trial_means.h"
#include "api/library.h"
#include "api/registry.h"
#include "kernels/dispatch.h"

PerceptStatus percept_results_open(const char *path, PerceptResults **results) {
  *results = NULL;
  TRY(kernels_select(NULL));
  COMPUTE_IN_THIS_SCOPE;
  const Status status = results_open(path, MODELS, results);
  if (status != PERCEPT_OK) percept_results_destroy(results);
  return status;
}

void percept_results_destroy(PerceptResults **results) {
  g_clear_pointer(results, results_destroy);
}

PerceptStatus percept_results_read(PerceptResults *results, const char *variable, double **values,
                                   size_t *count) {
  g_autofree double *numbers = NULL;
  TRY(results_numbers(results, variable, &numbers, count));
  *values = g_steal_pointer(&numbers);
  return PERCEPT_OK;
}

/* Leaves memory to be freed with the results. */
static void *lend(Results *results, void *memory) {
  g_ptr_array_add(results->loans, memory);
  return memory;
}

PerceptStatus percept_results_variables(PerceptResults *results, const PerceptVariable **variables,
                                        size_t *count) {
  PerceptVariable *list = lend(results, g_new0(PerceptVariable, results->outputs->len));
  *variables = list;
  *count = results->outputs->len;
  for (guint i = 0; i < results->outputs->len; i++) {
    const Output *output = &g_array_index(results->outputs, Output, i);
    Block block;
    TRY(dataset_describe(results->dataset, output->name, &block));
    list[i] = (PerceptVariable){.name = output->name,
                                .units = output->units,
                                .meaning = output->help,
                                .is_text = output->type == VALUE_TEXT,
                                .dimension_count = block.dimensions};
    for (int d = 0; d < block.dimensions; d++) {
      list[i].dimensions[d] = block.extents[d].name;
      list[i].lengths[d] = block.extents[d].length;
    }
  }
  return PERCEPT_OK;
}

static void add_design_labels(Results *results, const char *dimension, GPtrArray *labels) {
  const Study *study = results->study;
  int numbered = 0;
  if (g_str_equal(dimension, "run")) numbered = design_runs(study);
  if (g_str_equal(dimension, "detail_run")) numbered = results->detail_runs;
  if (g_str_equal(dimension, "setting")) numbered = study->setting_count;
  for (int i = 0; i < numbered; i++)
    g_ptr_array_add(labels, lend(results, g_strdup_printf("%d", i)));
  for (int key = 0; key < study->key_count; key++) {
    if (!study_varies(study, key) || !g_str_equal(study_key(study, key)->name, dimension)) continue;
    for (int level = 0; level < study_level_count(study, key); level++)
      g_ptr_array_add(labels, study_level(study, key, level)->text);
  }
}

PerceptStatus percept_results_labels(PerceptResults *results, const char *dimension,
                                     const char *const **labels, size_t *count) {
  g_autoptr(GPtrArray) list = g_ptr_array_new();
  g_autofree const char **own = bundle_texts(results->labels, dimension, NULL);
  for (const char **label = own; *label; label++) g_ptr_array_add(list, (char *)*label);
  add_design_labels(results, dimension, list);
  REQUIRE(list->len, "%s has no labels for '%s'", results->path, dimension);
  *count = list->len;
  g_ptr_array_add(list, NULL);
  *labels = lend(results, g_ptr_array_steal(list, NULL));
  return PERCEPT_OK;
}

PerceptStatus percept_results_read_text(PerceptResults *results, const char *variable,
                                        const char *const **texts, size_t *count) {
  const Output *output = NULL;
  TRY(results_find(results, variable, &output));
  REQUIRE(output->type == VALUE_TEXT, "%s is numbers, not text", variable);
  g_autofree const char **values = NULL;
  *count = 0;
  TRY(results_fetch_rows(results, (const char *[]){variable, NULL}));
  TRY(dataset_read_all(results->dataset, variable, VALUE_TEXT, count, &values));
  *texts = lend(results, g_steal_pointer(&values));
  return PERCEPT_OK;
}

/* Says so if they are only a part of the study. */
static void note_state(const Results *results) {
  const char *path = results->path, *shard = bundle_text(results->manifest, "shard");
  const int done = results->finished_count, all = design_jobs(results->study);
  if (results->unread_journal)
    fprintf(stderr, "%s holds other runs than %s, and was not read.\n", results->unread_journal,
            path);
  if (shard[0])
    fprintf(stderr, "%s is part %s%s: it has %d of the study's %d runs.\n", path, shard,
            results->journal ? ", unfinished" : "", done, all);
  else if (results->journal)
    fprintf(stderr, "%s is unfinished: %d of %d runs are done (%.0f%%).\n", path, done, all,
            100.0 * done / all);
  else if (done < all)
    fprintf(stderr, "%s has been cut down to %d of its study's %d runs.\n", path, done, all);
}

PerceptStatus percept_summary(PerceptResults *results, bool all, bool csv, FILE *out) {
  COMPUTE_IN_THIS_SCOPE;
  note_state(results);
  return summary_print(results, (SummaryOptions){.all = all, .csv = csv, .notes = stderr}, out);
}

PerceptStatus percept_summary_of_steps(PerceptResults *results, const char *by, bool csv,
                                       FILE *out) {
  COMPUTE_IN_THIS_SCOPE;
  note_state(results);
  return trial_means_print(results, "steps", by, csv, out);
}

PerceptStatus percept_summary_of_trials(PerceptResults *results, const char *by, bool csv,
                                        FILE *out) {
  COMPUTE_IN_THIS_SCOPE;
  note_state(results);
  return trial_means_print(results, "trials", by, csv, out);
}

PerceptStatus percept_summary_of_contrasts(PerceptResults *results, const char *table,
                                           const char *encoding, bool csv, FILE *out) {
  COMPUTE_IN_THIS_SCOPE;
  note_state(results);
  return contrasts_print(results, table, encoding, csv, out);
}

PerceptStatus percept_export(PerceptResults *results, const char *variable, FILE *out) {
  note_state(results);
  return export_print(results, variable, out);
}

static Status open_and_note(const char *path, Results **results) {
  TRY(results_open(path, MODELS, results));
  note_state(*results);
  return PERCEPT_OK;
}

PerceptStatus percept_correlate(const char *const *paths, const PerceptCorrelateOptions *options,
                                FILE *out) {
  REQUIRE(paths[0], "there is nothing to correlate");
  if (options->matrix) TRY(library_check_started());
  COMPUTE_IN_THIS_SCOPE;
  const Sources sources = {.paths = paths,
                           .models = MODELS,
                           .open_results = open_and_note,
                           .by = options->by,
                           .encoding = options->runs_encoding,
                           .cells = options->cells,
                           .notes = stderr};
  return correlate(sources, options, library_comm(), out);
}
