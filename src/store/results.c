#include "store/results.h"

#include <math.h>

#include "store/writer.h"

static Status read_index(Results *results) {
  results->labels = study_axis_labels(results->study);
  size_t jobs = design_jobs(results->study);
  TRY(dataset_read_all(results->dataset, FINISHED.name, VALUE_INT, &jobs, &results->finished));
  for (size_t job = 0; job < jobs; job++) results->finished_count += results->finished[job] != 0;
  if (!dataset_has(results->dataset, "detail_run")) return PERCEPT_OK;
  Block detail;
  TRY(dataset_describe(results->dataset, "detail_run", &detail));
  results->detail_runs = (int)block_count(&detail);
  return PERCEPT_OK;
}

static Results *results_new(const char *path) {
  Results *results = g_new0(Results, 1);
  results->path = g_strdup(path);
  return results;
}

Status results_open_file(const char *path, const Model *const *models, Results **opened) {
  Results *results = *opened = results_new(path);
  TRY(dataset_open(path, "results", &results->dataset));
  results->manifest = bundle_create();
  for (const char *const *field = MANIFEST_FIELDS; *field; field++) {
    g_autofree char *value = dataset_attribute(results->dataset, *field);
    bundle_add_text(results->manifest, *field, value);
  }
  TRY(manifest_study(results->manifest, path, models, &results->study));
  return read_index(results);
}

Status results_open(const char *path, const Model *const *models, Results **opened) {
  g_autofree char *journal_path = journal_path_of(path);
  g_autoptr(Journal) journal = NULL;
  if (journal_open(journal_path, JOURNAL_READ, &journal) != PERCEPT_OK)
    return results_open_file(path, models, opened);
  Results *results = *opened = results_new(path);
  results->from_journal = true;
  TRY(manifest_load(journal, journal_path, &results->manifest));
  TRY(manifest_study(results->manifest, journal_path, models, &results->study));
  TRY(dataset_create(NULL, "results", &results->dataset));
  TRY(results_write(results->study, results->manifest, journal, results->dataset));
  return read_index(results);
}

void results_destroy(Results *results) {
  if (!results) return;
  dataset_destroy(results->dataset);
  study_destroy(results->study);
  bundle_destroy(results->manifest);
  bundle_destroy(results->labels);
  g_free(results->finished);
  g_free(results->path);
  g_free(results);
}

Status results_find(const Results *results, const char *name, const Output **found) {
  *found = model_output(results->study->model, name);
  if (*found && dataset_has(results->dataset, name)) return PERCEPT_OK;
  g_autoptr(GString) names = g_string_new(NULL);
  for (const Output *output = results->study->model->outputs; output->name; output++)
    if (dataset_has(results->dataset, output->name))
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", output->name);
  return BAD_INPUT("%s has no variable '%s'; it has %s", results->path, name, names->str);
}

static int run_dimension(const Results *results, const Output *output) {
  return output->layout == PER_DETAIL_RUN ? results->detail_runs : design_runs(results->study);
}

Status results_numbers(Results *results, const char *name, double **values, size_t *count) {
  const Output *output = NULL;
  TRY(results_find(results, name, &output));
  REQUIRE(output->type != VALUE_TEXT, "%s is text, not numbers", name);
  const size_t per_run = output_values_per_run(results->labels, output);
  const int runs = output->layout == PER_CELL ? 1 : run_dimension(results, output);
  size_t total = output->layout == RAGGED ? 0 : per_run * runs * design_cells(results->study);
  TRY(dataset_read_all(results->dataset, name, VALUE_DOUBLE, &total, values));
  for (size_t i = 0; output->layout == PER_RUN && i < total; i++)
    if (!results->finished[i / per_run]) (*values)[i] = NAN;
  if (count) *count = total;
  return PERCEPT_OK;
}

static Status read_ragged_index(Results *results, Output index, Section section, int *values) {
  const Block block =
      section_block(results->study, results->labels, &index, design_runs(results->study), section);
  return dataset_read(results->dataset, &block, values);
}

/* The block that holds the section's values of an output, and how many belong to each job. */
static Status locate(Results *results, const Output *output, Section section, Block *block,
                     int *counts) {
  if (output->layout != RAGGED) {
    const int runs = run_dimension(results, output);
    const int per_run = (int)output_values_per_run(results->labels, output);
    *block = section_block(results->study, results->labels, output, runs, section);
    for (int i = 0; i < section.count; i++)
      counts[i] = (section.first + i) % design_runs(results->study) < runs ? per_run : 0;
    return PERCEPT_OK;
  }
  TRY(read_ragged_index(results, ragged_start(output->axes[0]), section, counts));
  Extent rows = {output->axes[0], 0, counts[0], 0};
  TRY(read_ragged_index(results, ragged_count(output->axes[0]), section, counts));
  for (int i = 0; i < section.count; i++) rows.count += counts[i] = MAX(counts[i], 0);
  *block = (Block){.name = output->name, .type = output->type, .dimensions = 1, .extents = {rows}};
  return PERCEPT_OK;
}

static Status scatter(Results *results, const Output *output, Section section, GPtrArray *records) {
  Block block;
  g_autofree int *counts = g_new0(int, section.count);
  TRY(locate(results, output, section, &block, counts));
  const size_t size = value_bytes(output->type);
  g_autofree char *data = g_malloc_n(block_count(&block) + 1, size);
  TRY(dataset_read(results->dataset, &block, data));
  const char *at = data;
  for (int i = 0; i < section.count; at += counts[i++] * size) {
    if (output->type != VALUE_TEXT && counts[i])
      bundle_add(records->pdata[i], output->name, at, counts[i] * size);
    for (int t = 0; output->type == VALUE_TEXT && t < counts[i]; t++)
      bundle_add_text(records->pdata[i], output->name, ((const char *const *)at)[t]);
  }
  return PERCEPT_OK;
}

static bool is_wanted(const Results *results, const Output *output, const char *const *names) {
  return output->layout != PER_CELL && dataset_has(results->dataset, output->name) &&
         (!names || g_strv_contains(names, output->name));
}

Status results_each_record(Results *results, const char *const *names, RecordVisitor visit,
                           void *context) {
  const Study *study = results->study;
  size_t bytes = 0;
  for (const Output *output = study->model->outputs; output->name; output++) {
    Block whole;
    if (!is_wanted(results, output, names)) continue;
    TRY(dataset_describe(results->dataset, output->name, &whole));
    bytes += block_count(&whole) * value_bytes(output->type) / design_jobs(study);
  }
  for (Section at = {0, 0}; at.first + at.count < design_jobs(study);) {
    at = section_at(study, at.first + at.count, section_jobs(bytes));
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)bundle_destroy);
    for (int i = 0; i < at.count; i++) g_ptr_array_add(records, bundle_create());
    for (const Output *output = study->model->outputs; output->name; output++)
      if (is_wanted(results, output, names)) TRY(scatter(results, output, at, records));
    for (int i = 0; i < at.count; i++)
      if (results->finished[at.first + i]) TRY(visit(at.first + i, records->pdata[i], context));
  }
  return PERCEPT_OK;
}
