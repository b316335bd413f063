#include "store/results.h"

#include <math.h>

#include "base/files.h"
#include "store/reorder.h"
#include "store/writer.h"
#include "study/adopt.h"

static Status read_index(Results *results) {
  results->outputs = stored_outputs(results->study->model);
  for (guint i = results->outputs->len; i-- > 0;)
    if (!dataset_has(results->dataset, g_array_index(results->outputs, Output, i).name))
      g_array_remove_index(results->outputs, i);
  size_t jobs = design_jobs(results->study);
  g_clear_pointer(&results->finished, g_free);
  TRY(dataset_read_all(results->dataset, FINISHED.name, VALUE_INT, &jobs, &results->finished));
  results->finished_count = 0;
  for (size_t job = 0; job < jobs; job++) {
    results->finished[job] = results->finished[job] > 0;
    results->finished_count += results->finished[job];
  }
  if (!dataset_has(results->dataset, "detail_run")) return PERCEPT_OK;
  Block detail;
  TRY(dataset_describe(results->dataset, "detail_run", &detail));
  results->detail_runs = (int)block_count(&detail);
  return PERCEPT_OK;
}

static Status read_builds(Results *results) {
  g_autoptr(Bundle) texts = bundle_create();
  TRY(dataset_read_attributes(results->dataset,
                              (const char *[]){"builds", "version", "commit", NULL}, texts));
  g_autofree char *only =
      g_strconcat(bundle_text(texts, "version"), " ", bundle_text(texts, "commit"), NULL);
  const char *listed = bundle_text(texts, "builds");
  results->builds = g_strsplit(listed[0] ? listed : only, "\n", -1);
  return PERCEPT_OK;
}

static Results *results_new(const char *path) {
  Results *results = g_new0(Results, 1);
  results->path = g_strdup(path);
  results->loans = g_ptr_array_new_with_free_func(g_free);
  return results;
}

static Status read_study(Results *results, const Model *const *models) {
  TRY(manifest_study(results->manifest, results->path, models, &results->study));
  results->labels = study_axis_labels(results->study);
  results->revision = manifest_revision(results->manifest);
  return PERCEPT_OK;
}

/* Of a journal only the first run is read, since a study that grows keeps its first runs. */
static Status find_first_build(Results *results, bool *found) {
  *found = results->revision == 1;
  for (char **build = results->builds; build && *build; build++)
    *found |= (*build)[0] && is_first_build(*build);
  if (results->dataset || !results->finished_count) return PERCEPT_OK;
  int job = 0;
  while (!results->finished[job]) job++;
  g_autoptr(Bundle) record = NULL;
  TRY(results_record(results, job, NULL, &record));
  *found |= is_first_build(bundle_text(record, RECORD_BUILD));
  return PERCEPT_OK;
}

static Status read_stated_keys(Results *results) {
  if (!bundle_text(results->manifest, MANIFEST_STATED)[0]) {
    bool begun_in_1_0 = false;
    TRY(find_first_build(results, &begun_in_1_0));
    g_autofree char *inferred = study_infer_stated_keys(results->study, begun_in_1_0);
    bundle_set_text(results->manifest, MANIFEST_STATED, inferred);
  }
  study_mark_stated_keys(results->study, bundle_text(results->manifest, MANIFEST_STATED));
  return PERCEPT_OK;
}

Status results_open_file(const char *path, const Model *const *models, Results **opened) {
  Results *results = *opened = results_new(path);
  TRY(dataset_open(path, "results", &results->dataset));
  TRY(manifest_read(path, results->dataset, &results->manifest));
  TRY(read_study(results, models));
  TRY(read_builds(results));
  TRY(read_stated_keys(results));
  TRY(reorder_if_needed(path, results->study, results->labels, &results->dataset));
  return read_index(results);
}

Status results_open_journal(const char *path, const Model *const *models, Results **opened) {
  bool exists = false;
  g_autoptr(Results) results = results_new(path);
  TRY(path_probe(path, &exists));
  if (!exists) return PERCEPT_OK;
  const Status status = journal_open(path, JOURNAL_READ, &results->journal);
  /* A job that has just finished removes its journal. */
  if (status != PERCEPT_OK)
    return path_probe(path, &exists) == PERCEPT_OK && !exists ? PERCEPT_OK : status;
  if (!journal_span(results->journal)) return PERCEPT_OK;
  TRY(manifest_load(results->journal, path, &results->manifest));
  TRY(read_study(results, models));
  results->finished = g_new0(int, design_jobs(results->study));
  for (int job = 0; job < design_jobs(results->study); job++) {
    results->finished[job] = journal_has(results->journal, record_entry(job));
    results->finished_count += results->finished[job];
  }
  TRY(read_stated_keys(results));
  *opened = g_steal_pointer(&results);
  return PERCEPT_OK;
}

bool results_cover(const Results *whole, const Results *part) {
  g_autofree int *cells = NULL;
  if (design_embed(part->study, whole->study, &cells) != PERCEPT_OK ||
      manifest_check_inputs(part->manifest, whole->manifest) != PERCEPT_OK)
    return false;
  for (int job = 0; job < design_jobs(part->study); job++)
    if (part->finished[job] &&
        !whole->finished[design_embedded_job(part->study, whole->study, cells, job)])
      return false;
  return true;
}

Status results_replace(const Results *journal, const char *path, bool *replaces) {
  const char *wanted = bundle_text(journal->manifest, MANIFEST_REPLACES);
  g_autofree char *checksum = NULL;
  if (wanted[0]) TRY(file_checksum(path, &checksum));
  *replaces = !g_strcmp0(wanted, checksum);
  return PERCEPT_OK;
}

static Status take_journal(const char *path, Results **journal, Results **opened) {
  results_destroy(*opened);
  Results *results = *opened = g_steal_pointer(journal);
  g_free(results->path);
  results->path = g_strdup(path);
  TRY(dataset_create(NULL, "results", &results->dataset));
  TRY(results_write(results->study, results->manifest, results->journal, WITHOUT_ROWS,
                    results->dataset));
  results->fetched = text_index_create();
  TRY(read_builds(results));
  return read_index(results);
}

Status results_open(const char *path, const Model *const *models, Results **opened) {
  *opened = NULL;
  g_autofree char *journal_path = journal_path_of(path);
  g_autoptr(Results) journal = NULL;
  bool exists = false, replaces = false;
  const Status journal_status = results_open_journal(journal_path, models, &journal);
  TRY(path_probe(path, &exists));
  if (journal_status == PERCEPT_FAILED || (journal_status != PERCEPT_OK && !exists))
    return journal_status;
  if (journal && !exists) return take_journal(path, &journal, opened);
  if (journal && journal->finished_count) TRY(results_replace(journal, path, &replaces));
  const Status status = results_open_file(path, models, opened);
  if (status != PERCEPT_OK && !(replaces && status == PERCEPT_BAD_INPUT)) return status;
  if (status == PERCEPT_OK && journal_status == PERCEPT_OK &&
      (!journal || !journal->finished_count || results_cover(*opened, journal)))
    return PERCEPT_OK;
  if (journal && (replaces || results_cover(journal, *opened)))
    return take_journal(path, &journal, opened);
  (*opened)->unread_journal = g_steal_pointer(&journal_path);
  return PERCEPT_OK;
}

void results_destroy(Results *results) {
  if (!results) return;
  dataset_destroy(results->dataset);
  journal_destroy(results->journal);
  text_index_destroy(results->fetched);
  study_destroy(results->study);
  bundle_destroy(results->manifest);
  bundle_destroy(results->labels);
  if (results->outputs) g_array_unref(results->outputs);
  g_ptr_array_unref(results->loans);
  g_strfreev(results->builds);
  g_free(results->unread_journal);
  g_free(results->finished);
  g_free(results->path);
  g_free(results);
}

Status results_find(const Results *results, const char *name, const Output **found) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < results->outputs->len; i++) {
    const Output *output = &g_array_index(results->outputs, Output, i);
    const Output *own = model_output(results->study->model, output->name);
    *found = own ? own : output;
    if (g_str_equal(output->name, name)) return PERCEPT_OK;
    if (own) g_string_append_printf(names, "%s%s", names->len ? ", " : "", output->name);
  }
  return BAD_INPUT("%s has no variable '%s'; it has %s", results->path, name, names->str);
}

bool results_have_named(const Results *results, const Output *output, const char *const *names) {
  return output->layout != PER_CELL && (!names || g_strv_contains(names, output->name)) &&
         dataset_has(results->dataset, output->name);
}

/* `runs` is the length of the values' run dimension. */
static void blank_unfinished_runs(const Results *results, size_t runs, size_t per_run,
                                  double *values) {
  const size_t all_runs = design_runs(results->study);
  for (size_t place = 0; place < runs * design_cells(results->study); place++) {
    if (results->finished[place / runs * all_runs + place % runs]) continue;
    for (size_t i = 0; i < per_run; i++) values[place * per_run + i] = NAN;
  }
}

Status results_numbers(Results *results, const char *name, double **values, size_t *count) {
  const Output *output = NULL;
  TRY(results_find(results, name, &output));
  REQUIRE(output->type != VALUE_TEXT, "%s is text, not numbers", name);
  const int all_runs = design_runs(results->study);
  const size_t runs = output->layout == PER_CELL  ? 1
                      : output->layout == PER_RUN ? all_runs
                                                  : results->detail_runs;
  const size_t per_run =
      output->layout == RAGGED ? 0 : output_values_per_run(results->labels, output);
  size_t total = per_run * runs * design_cells(results->study);
  TRY(results_fetch_rows(results, (const char *[]){name, NULL}));
  TRY(dataset_read_all(results->dataset, name, VALUE_DOUBLE, &total, values));
  for (size_t i = 0; output->type == VALUE_INT && i < total; i++)
    if ((*values)[i] == MISSING_INT) (*values)[i] = NAN;
  if (output->layout != PER_CELL) blank_unfinished_runs(results, runs, per_run, *values);
  if (count) *count = total;
  return PERCEPT_OK;
}
