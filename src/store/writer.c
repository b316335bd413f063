#include "store/writer.h"

#include <math.h>

#include "store/section.h"

/* What the journal holds of one output. */
typedef struct {
  bool present;
  size_t rows, written; /* if ragged */
  bool leads_axis;      /* the first output of a ragged axis, which writes its index */
} Column;

typedef struct {
  const Study *study;
  const Journal *journal;
  Dataset *dataset;
  const Output *outputs;
  Bundle *labels;
  Column *columns;
  int detail_runs;
} Writer;

static Status load_record(const Writer *writer, int job, Bundle **record) {
  if (journal_has(writer->journal, record_entry(job)))
    return journal_load(writer->journal, record_entry(job), record);
  return PERCEPT_OK;
}

static size_t value_count(const Bundle *record, const Output *output) {
  size_t count = 0;
  if (record && output->type == VALUE_TEXT) g_free(bundle_texts(record, output->name, &count));
  if (record && output->type != VALUE_TEXT)
    count = bundle_count(record, output->name, value_bytes(output->type));
  return count;
}

static Status survey(Writer *writer) {
  for (int job = 0; job < design_jobs(writer->study); job++) {
    g_autoptr(Bundle) record = NULL;
    TRY(load_record(writer, job, &record));
    for (int o = 0; writer->outputs[o].name; o++) {
      const size_t count = value_count(record, &writer->outputs[o]);
      writer->columns[o].present |= count > 0 || writer->outputs[o].layout == PER_RUN;
      writer->columns[o].rows += count;
      if (count && writer->outputs[o].layout == PER_DETAIL_RUN)
        writer->detail_runs = MAX(writer->detail_runs, job % design_runs(writer->study) + 1);
    }
  }
  for (int o = 0; writer->outputs[o].name; o++) {
    const Output *output = &writer->outputs[o];
    writer->columns[o].leads_axis =
        output->layout == RAGGED && (o == 0 || g_strcmp0(output[-1].axes[0], output->axes[0]));
    ENSURE(output->layout != RAGGED || writer->columns[o].rows <= INT_MAX,
           "%s has more rows than one file can index; run the study in shards", output->name);
  }
  return PERCEPT_OK;
}

static Status write_vector(const Writer *writer, const char *name, size_t count, ValueType type,
                           const void *data, const char *help) {
  const Block block = block_vector(name, name, count, type, data, help);
  return dataset_write(writer->dataset, &block);
}

static Status write_factor(const Writer *writer, int factor) {
  const int count = design_level_count(writer->study, factor);
  const Key *key = design_value(writer->study, factor, 0)->key;
  g_autofree const char **texts = g_new(const char *, count);
  g_autofree double *numbers = g_new(double, count);
  g_autofree int *integers = g_new(int, count);
  ValueType type = key->type == KEY_INTEGER ? VALUE_INT : VALUE_DOUBLE;
  for (int level = 0; level < count; level++) {
    const Value *value = design_value(writer->study, factor, level);
    if (isnan(value->number)) type = VALUE_TEXT;
    if (type == VALUE_INT && value->number > INT_MAX) type = VALUE_DOUBLE;
    texts[level] = value->text, numbers[level] = value->number;
    integers[level] = type == VALUE_INT ? (int)value->number : 0;
  }
  const void *data[] = {[VALUE_DOUBLE] = numbers, [VALUE_INT] = integers, [VALUE_TEXT] = texts};
  return write_vector(writer, key->name, count, type, data[type], key->help);
}

static Status write_coordinates(const Writer *writer) {
  const int runs = design_runs(writer->study);
  for (int f = 0; f < writer->study->factor_count; f++) TRY(write_factor(writer, f));
  g_autofree int *numbers = g_new(int, runs);
  for (int run = 0; run < runs; run++) numbers[run] = run;
  TRY(write_vector(writer, "run", runs, VALUE_INT, numbers, "run number"));
  if (writer->detail_runs)
    TRY(write_vector(writer, "detail_run", writer->detail_runs, VALUE_INT, numbers, "run number"));
  for (int o = 0; writer->outputs[o].name; o++)
    for (int a = 0; a < 2 && writer->columns[o].present; a++) {
      const char *axis = writer->outputs[o].axes[a];
      if (!axis || writer->outputs[o].layout == RAGGED) continue;
      size_t count = 0;
      g_autofree const char **labels = bundle_texts(writer->labels, axis, &count);
      TRY(write_vector(writer, axis, count, VALUE_TEXT, labels, axis));
    }
  return PERCEPT_OK;
}

static void add_missing(Bundle *gathered, const Output *output, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (output->type == VALUE_DOUBLE) bundle_add_double(gathered, output->name, NAN);
    if (output->type == VALUE_FLOAT) bundle_add_float(gathered, output->name, NAN);
    if (output->type == VALUE_INT) bundle_add_int(gathered, output->name, 0);
    if (output->type == VALUE_TEXT) bundle_add_text(gathered, output->name, "");
  }
}

static int run_dimension(const Writer *writer, const Output *output) {
  return output->layout == PER_DETAIL_RUN ? writer->detail_runs : design_runs(writer->study);
}

/* Appends one job to the section's arrays. */
static Status gather(const Writer *writer, int job, Bundle *gathered) {
  g_autoptr(Bundle) record = NULL;
  TRY(load_record(writer, job, &record));
  bundle_add_int(gathered, FINISHED.name, record != NULL);
  for (int o = 0; writer->outputs[o].name; o++) {
    const Output *output = &writer->outputs[o];
    Column *column = &writer->columns[o];
    if (!column->present || job % design_runs(writer->study) >= run_dimension(writer, output))
      continue;
    size_t bytes = 0;
    const size_t count = value_count(record, output);
    const void *data = record ? bundle_get(record, output->name, &bytes) : NULL;
    bundle_add(gathered, output->name, data, bytes);
    if (output->layout != RAGGED) {
      const size_t expected = output_values_per_run(writer->labels, output);
      ENSURE(!count || count == expected, "a run gave %zu values of %s instead of %zu", count,
             output->name, expected);
      add_missing(gathered, output, expected - count);
      continue;
    }
    if (column->leads_axis) {
      bundle_add_int(gathered, ragged_count(output->axes[0]).name, (int)count);
      bundle_add_int(gathered, ragged_start(output->axes[0]).name, (int)column->written);
    }
    column->written += count;
  }
  return PERCEPT_OK;
}

static Status write_gathered(const Writer *writer, const Bundle *gathered, Block block) {
  g_autofree const char **texts =
      block.type == VALUE_TEXT ? bundle_texts(gathered, block.name, NULL) : NULL;
  block.data = texts ? (const void *)texts : bundle_get(gathered, block.name, NULL);
  return dataset_write(writer->dataset, &block);
}

static Status write_dense(const Writer *writer, const Bundle *gathered, Output output,
                          Section section) {
  return write_gathered(writer, gathered,
                        section_block(writer->study, writer->labels, &output,
                                      run_dimension(writer, &output), section));
}

static Status write_section(const Writer *writer, Section section) {
  g_autoptr(Bundle) gathered = bundle_create();
  for (int i = 0; i < section.count; i++) TRY(gather(writer, section.first + i, gathered));
  TRY(write_dense(writer, gathered, FINISHED, section));
  for (int o = 0; writer->outputs[o].name; o++) {
    const Output *output = &writer->outputs[o];
    const Column *column = &writer->columns[o];
    if (!column->present) continue;
    if (output->layout != RAGGED) {
      TRY(write_dense(writer, gathered, *output, section));
      continue;
    }
    const char *axis = output->axes[0];
    const size_t count = value_count(gathered, output);
    const Extent rows = {axis, column->rows, column->written - count, count};
    TRY(write_gathered(
        writer, gathered,
        (Block){output->name, output->units, output->help, output->type, 1, {rows}, NULL}));
    if (!column->leads_axis) continue;
    TRY(write_dense(writer, gathered, ragged_count(axis), section));
    TRY(write_dense(writer, gathered, ragged_start(axis), section));
    if (section.first == 0)
      TRY(dataset_set_attribute(writer->dataset, ragged_count(axis).name, "sample_dimension",
                                axis));
  }
  return PERCEPT_OK;
}

static Status write_per_cell(const Writer *writer, const Output *output) {
  const Study *study = writer->study;
  const Output *source = model_output(study->model, output->source);
  const int runs = design_runs(study);
  const size_t per_run = output_values_per_run(writer->labels, source);
  for (Section at = {0, 0}; at.first + at.count < design_jobs(study);) {
    at = section_at(study, at.first + at.count, MAX(runs, section_jobs(per_run * sizeof(double))));
    Block block = section_block(study, writer->labels, source, runs, at);
    block.type = VALUE_DOUBLE;
    g_autofree double *values = g_new(double, block_count(&block));
    g_autofree double *results = g_new(double, at.count / runs);
    TRY(dataset_read(writer->dataset, &block, values));
    for (int cell = 0; cell < at.count / runs; cell++)
      results[cell] = output->of_cell(values + cell * per_run * runs, runs, (int)per_run);
    block = section_block(study, writer->labels, output, runs, at);
    block.data = results;
    TRY(dataset_write(writer->dataset, &block));
  }
  return PERCEPT_OK;
}

Status results_write(const Study *study, const Bundle *manifest, const Journal *journal,
                     Dataset *dataset) {
  const Output *outputs = study->model->outputs;
  int output_count = 0;
  while (outputs[output_count].name) output_count++;
  g_autoptr(Bundle) labels = study_axis_labels(study);
  g_autofree Column *columns = g_new0(Column, output_count + 1);
  Writer writer = {study, journal, dataset, outputs, labels, columns, 0};
  for (const char *const *field = MANIFEST_FIELDS; *field; field++)
    TRY(dataset_set_attribute(dataset, NULL, *field, bundle_text(manifest, *field)));
  TRY(survey(&writer));
  TRY(write_coordinates(&writer));
  for (Section at = {0, 0}; at.first + at.count < design_jobs(study);) {
    at = section_at(study, at.first + at.count, section_jobs(journal_largest_entry(journal)));
    TRY(write_section(&writer, at));
  }
  for (const Output *output = outputs; output->name; output++)
    if (output->layout == PER_CELL) TRY(write_per_cell(&writer, output));
  return PERCEPT_OK;
}
