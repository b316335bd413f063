/* Journals with any records, and results whose integers another program has changed. Random bytes
   would never pass a checksum, so the input is read as steps of four bytes that build both. */
#include <unistd.h>

#include "analysis/export.h"
#include "api/registry.h"
#include "store/writer.h"

enum { JOBS = 4, MOST_ROWS = 6 };

static const char *const STUDIES[] = {
    "model: letters\nruns: 2\nalphabet: AB\nvary: {seed: [2, 1]}",
    "model: cohort\nruns: 2\nsettings: {seed: [2, 1], stress: [drop, keep]}"};

typedef struct {
  uint8_t is_edit, variable, place;
  int8_t value;
} Step;

static void must(Status status) {
  if (status != PERCEPT_OK) g_error("%s", error_message());
}

static void add_output(const Study *study, Step step, Bundle *record) {
  g_autoptr(GArray) outputs = stored_outputs(study->model);
  g_autoptr(Bundle) labels = study_axis_labels(study);
  const Output *output = &g_array_index(outputs, Output, step.variable % outputs->len);
  const size_t count = output->layout == RAGGED ? 1 + (size_t)step.place / JOBS % MOST_ROWS
                                                : output_values_per_run(labels, output);
  if (output->type != VALUE_INT) bundle_add_missing(record, output->name, output->type, count);
  for (size_t i = 0; output->type == VALUE_INT && i < count; i++)
    bundle_add_int(record, output->name, step.value);
}

static void write_journal(const Study *study, const Bundle *manifest, const Step *steps,
                          size_t count, Journal *journal) {
  must(journal_append_bundle(journal, MANIFEST_ENTRY, manifest));
  for (int job = 0; job < JOBS; job++) {
    g_autoptr(Bundle) record = bundle_create();
    for (size_t s = 0; s < count; s++)
      if (steps[s].is_edit % 2 == 0 && steps[s].place % JOBS == job)
        add_output(study, steps[s], record);
    if (bundle_name(record, 0)) must(journal_append_bundle(journal, record_entry(job), record));
  }
}

static void edit(Dataset *file, Step step) {
  g_auto(GStrv) names = NULL;
  must(dataset_list_variables(file, &names));
  Block block;
  must(dataset_describe(file, names[step.variable % g_strv_length(names)], &block));
  size_t count = 0;
  g_autofree int *values = NULL;
  if (block.type != VALUE_INT) return;
  must(dataset_read_all(file, block.name, VALUE_INT, &count, &values));
  const int extremes[] = {INT_MIN, MISSING_INT, INT_MAX, 1 << 30};
  values[step.place % MAX(count, 1)] = step.value < -64 ? extremes[step.value & 3] : step.value;
  block.data = values;
  must(dataset_write(file, &block));
}

static void export_all(const char *path) {
  static FILE *nowhere;
  if (!nowhere) nowhere = fopen("/dev/null", "we");
  g_autoptr(Results) results = NULL;
  g_autofree char *concerns = NULL;
  if (results_open(path, MODELS, &results) != PERCEPT_OK) return;
  results_concerns(results, &concerns);
  export_print(results, "trials", nowhere);
  export_print(results, "steps", nowhere);
  for (guint o = 0; o < results->outputs->len; o++) {
    const Output *output = &g_array_index(results->outputs, Output, o);
    if (output->layout != PER_RUN || output->axes[0]) export_print(results, output->name, nowhere);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  enum { MOST_STEPS = 24 };
  static char *folder;
  if (!folder) folder = g_dir_make_tmp("percept-fuzz-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "out.nc", NULL);
  g_autofree char *journal_path = journal_path_of(path);
  const Step *steps = (const Step *)data;
  const size_t count = MIN(size / sizeof *steps, MOST_STEPS);
  g_autoptr(Study) study = NULL;
  g_autoptr(Assets) assets = assets_create();
  g_autoptr(Journal) journal = NULL;
  g_autoptr(Dataset) file = NULL;
  must(study_restore(STUDIES[size % 2], "study", MODELS, &study));
  g_autoptr(Bundle) manifest = manifest_create(study, assets, "portable", "");
  unlink(path);
  must(journal_open(journal_path, JOURNAL_REPLACE, &journal));
  write_journal(study, manifest, steps, count, journal);
  if (size / 2 % 2) {
    export_all(path);
    return 0;
  }
  unlink(journal_path);
  must(dataset_create(path, "results", &file));
  if (results_write(study, manifest, journal, WITH_ROWS, file) != PERCEPT_OK) return 0;
  for (size_t s = 0; s < count; s++)
    if (steps[s].is_edit % 2) edit(file, steps[s]);
  must(dataset_publish(file));
  export_all(path);
  return 0;
}
