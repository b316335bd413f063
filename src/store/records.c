/* Rebuilds records from a result file. */
#include "store/results.h"

static Status read_integers(Results *results, Output output, Section section, int *values) {
  const Block block =
      section_block(results->study, results->labels, &output, design_runs(results->study), section);
  return dataset_read(results->dataset, &block, values);
}

/* Where each job's values lie within a block. */
typedef struct {
  int *starts, *counts;
} Spans;

static Status locate_rows(Results *results, const Output *output, Section section, Block *block,
                          Spans spans) {
  const char *axis = output->axes[0];
  TRY(read_integers(results, ragged_start(axis), section, spans.starts));
  TRY(read_integers(results, ragged_count(axis), section, spans.counts));
  int64_t first = INT_MAX, end = 0;
  for (int i = 0; i < section.count; i++) {
    if (!results->finished[section.first + i] || spans.counts[i] < 0) spans.counts[i] = 0;
    if (!spans.counts[i]) continue;
    first = MIN(first, spans.starts[i]);
    end = MAX(end, (int64_t)spans.starts[i] + spans.counts[i]);
  }
  TRY(dataset_describe(results->dataset, output->name, block));
  first = MIN(first, end);
  REQUIRE(first >= 0 && (size_t)end <= block_count(block),
          "%s has been edited: it lacks rows of '%s'", results->path, axis);
  for (int i = 0; i < section.count; i++)
    spans.starts[i] = spans.counts[i] ? spans.starts[i] - (int)first : 0;
  block->type = output->type;
  block->extents[0].first = first;
  block->extents[0].count = end - first;
  return PERCEPT_OK;
}

/* The block that holds the section's values of an output. */
static Status locate(Results *results, const Output *output, Section section, Block *block,
                     Spans spans) {
  if (output->layout == RAGGED) return locate_rows(results, output, section, block, spans);
  const int all_runs = design_runs(results->study);
  const int runs = output->layout == PER_DETAIL_RUN ? results->detail_runs : all_runs;
  const int per_run = (int)output_values_per_run(results->labels, output);
  *block = section_block(results->study, results->labels, output, runs, section);
  for (int i = 0, start = 0; i < section.count; i++) {
    spans.starts[i] = start;
    spans.counts[i] = (section.first + i) % all_runs < runs ? per_run : 0;
    start += spans.counts[i];
  }
  return PERCEPT_OK;
}

static bool all_missing(const Output *output, const void *values, int count) {
  for (int i = 0; i < count; i++)
    if (output->type != VALUE_INT || ((const int *)values)[i] != MISSING_INT) return false;
  return true;
}

static Status read_output(Results *results, const Output *output, Section section,
                          GPtrArray *records) {
  Block block;
  g_autofree int *starts = g_new0(int, section.count);
  g_autofree int *counts = g_new0(int, section.count);
  TRY(locate(results, output, section, &block, (Spans){starts, counts}));
  const size_t size = value_bytes(output->type);
  g_autofree char *data = g_malloc_n(block_count(&block) + 1, size);
  TRY(dataset_read(results->dataset, &block, data));
  for (int i = 0; i < section.count; i++) {
    const char *values = data + starts[i] * size;
    if (!all_missing(output, values, counts[i]))
      bundle_add_values(records->pdata[i], output->name, output->type, values, counts[i]);
  }
  return PERCEPT_OK;
}

static Status read_builds(Results *results, Section section, GPtrArray *records) {
  g_autofree int *lines = g_new0(int, section.count);
  if (dataset_has(results->dataset, RUN_BUILD.name))
    TRY(read_integers(results, RUN_BUILD, section, lines));
  const guint known = g_strv_length(results->builds);
  for (int i = 0; i < section.count; i++)
    bundle_add_text(records->pdata[i], RECORD_BUILD,
                    (guint)lines[i] < known ? results->builds[lines[i]] : "unknown");
  return PERCEPT_OK;
}

static Status read_section(Results *results, const char *const *names, Section section,
                           GPtrArray **records) {
  *records = g_ptr_array_new_with_free_func((GDestroyNotify)bundle_destroy);
  for (int job = section.first; job < section.first + section.count; job++) {
    Bundle *record = NULL;
    if (!results->dataset && results->finished[job])
      TRY(journal_load(results->journal, record_entry(job), &record));
    g_ptr_array_add(*records, record ? record : bundle_create());
  }
  if (!results->dataset) return PERCEPT_OK;
  TRY(results_fetch_rows(results, names));
  for (const Output *output = results->study->model->outputs; output->name; output++)
    if (results_have_named(results, output, names))
      TRY(read_output(results, output, section, *records));
  return names ? PERCEPT_OK : read_builds(results, section, *records);
}

Status results_record(Results *results, int job, const char *const *names, Bundle **record) {
  g_autoptr(GPtrArray) records = NULL;
  TRY(read_section(results, names, (Section){job, 1}, &records));
  *record = g_ptr_array_steal_index(records, 0);
  return PERCEPT_OK;
}

Status results_each_record(Results *results, const char *const *names, RecordVisitor visit,
                           void *context) {
  const Study *study = results->study;
  size_t bytes = results->dataset ? 0 : journal_largest_entry(results->journal);
  for (const Output *output = study->model->outputs; results->dataset && output->name; output++) {
    Block whole;
    if (!results_have_named(results, output, names)) continue;
    TRY(dataset_describe(results->dataset, output->name, &whole));
    bytes += block_count(&whole) * value_bytes(output->type) / design_jobs(study);
  }
  for (Section at = {0, 0}; at.first + at.count < design_jobs(study);) {
    at = section_at(study, at.first + at.count, section_jobs(bytes));
    g_autoptr(GPtrArray) records = NULL;
    TRY(read_section(results, names, at, &records));
    for (int i = 0; i < at.count; i++)
      if (results->finished[at.first + i]) TRY(visit(at.first + i, records->pdata[i], context));
  }
  return PERCEPT_OK;
}
