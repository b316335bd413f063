#include "store/writer.h"

#include "base/text_index.h"
#include "store/coordinates.h"
#include "store/section.h"

/* What the journal holds of one output. */
typedef struct {
  bool present;
  bool has_missing;          /* an integer that some finished run lacks */
  bool leads_axis;           /* the first output of a ragged axis, which writes its index */
  size_t rows;               /* of that axis */
  size_t first_row, end_row; /* of the section in hand */
} Column;

typedef struct {
  const Study *study;
  const Journal *journal;
  Rows rows;
  Dataset *dataset;
  const Model *model;
  Bundle *labels;
  Column *columns;
  TextIndex *builds;
  GString *build_lines;
  int detail_runs;
} Writer;

/* Leaves `*record` NULL if the journal lacks the job. */
static Status load_record(const Writer *writer, int job, Bundle **record) {
  if (journal_has(writer->journal, record_entry(job)))
    return journal_load(writer->journal, record_entry(job), record);
  return PERCEPT_OK;
}

/* The values that a record should have of an output, if it has any. */
static size_t full_count(const Writer *writer, const Bundle *record, const Output *output) {
  return output->layout == RAGGED ? record_rows(writer->model, record, output)
                                  : output_values_per_run(writer->labels, output);
}

static bool holds_missing(const Bundle *record, const Output *output, size_t count) {
  const int *values = bundle_get(record, output->name, NULL);
  for (size_t i = 0; i < count; i++)
    if (values[i] == MISSING_INT) return true;
  return false;
}

static void survey_record(Writer *writer, const Bundle *record, int run) {
  for (int o = 0; writer->model->outputs[o].name; o++) {
    const Output *output = &writer->model->outputs[o];
    Column *column = &writer->columns[o];
    const size_t count = record_count(record, output), full = full_count(writer, record, output);
    column->present |= count > 0;
    column->rows += full;
    if (output->type == VALUE_INT)
      column->has_missing |= count < full || holds_missing(record, output, count);
    if (count && output->layout == PER_DETAIL_RUN)
      writer->detail_runs = MAX(writer->detail_runs, run + 1);
  }
}

static Status survey(Writer *writer) {
  bool any = false;
  for (int job = 0; job < design_jobs(writer->study); job++) {
    g_autoptr(Bundle) record = NULL;
    TRY(load_record(writer, job, &record));
    if (!record) continue;
    TRY(record_check(writer->model, writer->labels, record));
    survey_record(writer, record, job % design_runs(writer->study));
    any = true;
  }
  for (int o = 0; writer->model->outputs[o].name; o++) {
    const Output *output = &writer->model->outputs[o];
    Column *column = &writer->columns[o];
    column->present |= output->layout == PER_RUN && (!output->axes[0] || !any);
    column->leads_axis = column->rows && leads_ragged_axis(writer->model, output);
    ENSURE(output->layout != RAGGED || column->rows <= INT_MAX,
           "%s has more rows than one file can index; run the study in shards", output->name);
  }
  return PERCEPT_OK;
}

static bool takes_values(const Writer *writer, const Output *output) {
  return output->layout != RAGGED || writer->rows == WITH_ROWS;
}

static int run_dimension(const Writer *writer, const Output *output) {
  return output->layout == PER_DETAIL_RUN ? writer->detail_runs : design_runs(writer->study);
}

static int build_number(const Writer *writer, const Bundle *record) {
  if (!record) return 0;
  const char *build = bundle_text(record, RECORD_BUILD);
  if (!build[0]) build = FIRST_BUILD;
  if (text_index_find(writer->builds, build) < 0)
    g_string_append_printf(writer->build_lines, "%s\n", build);
  return text_index_add(writer->builds, build);
}

/* A run that is not in the file has 0 for an integer, unless the variable has missing values
 * anyway. */
static void gather_values(const Column *column, const Output *output, const Bundle *record,
                          size_t count, Bundle *gathered) {
  size_t bytes = 0;
  const void *data = record ? bundle_get(record, output->name, &bytes) : NULL;
  bundle_add(gathered, output->name, data, bytes);
  if (bytes) return;
  const bool plain = output->type == VALUE_INT && !column->has_missing;
  if (!plain) bundle_add_missing(gathered, output->name, output->type, count);
  for (size_t i = 0; plain && i < count; i++) bundle_add_int(gathered, output->name, 0);
}

/* Appends one job to the section's arrays. */
static Status gather(const Writer *writer, int job, Bundle *gathered) {
  g_autoptr(Bundle) record = NULL;
  TRY(load_record(writer, job, &record));
  bundle_add_int(gathered, FINISHED.name, record != NULL);
  bundle_add_int(gathered, RUN_BUILD.name, build_number(writer, record));
  for (int o = 0; writer->model->outputs[o].name; o++) {
    const Output *output = &writer->model->outputs[o];
    Column *column = &writer->columns[o];
    if (job % design_runs(writer->study) >= run_dimension(writer, output) ||
        !(column->present || column->leads_axis))
      continue;
    const size_t count = full_count(writer, record, output);
    if (column->present && takes_values(writer, output))
      gather_values(column, output, record, count, gathered);
    if (column->leads_axis) {
      bundle_add_int(gathered, ragged_count(output->axes[0]).name, (int)count);
      bundle_add_int(gathered, ragged_start(output->axes[0]).name, (int)column->end_row);
    }
    column->end_row += count;
  }
  return PERCEPT_OK;
}

static Status write_dense(const Writer *writer, const Bundle *gathered, Output output,
                          bool has_missing, Section section) {
  Block block = section_block(writer->study, writer->labels, &output,
                              run_dimension(writer, &output), section);
  block.has_missing = has_missing;
  TRY(dataset_write_from(writer->dataset, block, gathered));
  return section.first ? PERCEPT_OK
                       : coordinates_attach(writer->study, output.name, writer->dataset);
}

/* An axis with several columns gets row numbers, since a user may sort it by one of them. */
static Status write_ragged_index(const Writer *writer, const Bundle *gathered, const Output *output,
                                 Extent rows, Section section) {
  const char *axis = output->axes[0];
  TRY(write_dense(writer, gathered, ragged_count(axis), false, section));
  TRY(write_dense(writer, gathered, ragged_start(axis), false, section));
  if (section.first == 0)
    TRY(dataset_set_attribute(writer->dataset, ragged_count(axis).name, "sample_dimension", axis));
  const bool is_table = output[1].name && outputs_share_rows(output, output + 1);
  return is_table ? coordinates_write_numbers(axis, rows, "row number", writer->dataset)
                  : PERCEPT_OK;
}

static Status write_section(const Writer *writer, Section section) {
  g_autoptr(Bundle) gathered = bundle_create();
  for (int i = 0; i < section.count; i++) TRY(gather(writer, section.first + i, gathered));
  TRY(write_dense(writer, gathered, FINISHED, false, section));
  TRY(write_dense(writer, gathered, RUN_BUILD, false, section));
  for (int o = 0; writer->model->outputs[o].name; o++) {
    const Output *output = &writer->model->outputs[o];
    Column *column = &writer->columns[o];
    if (output->layout != RAGGED) {
      if (column->present)
        TRY(write_dense(writer, gathered, *output, column->has_missing, section));
      continue;
    }
    const Extent rows = {output->axes[0], column->rows, column->first_row,
                         column->end_row - column->first_row};
    column->first_row = column->end_row;
    if (column->leads_axis) TRY(write_ragged_index(writer, gathered, output, rows, section));
    Block block = output_rows(output, rows);
    block.has_missing = column->has_missing;
    if (!takes_values(writer, output)) block.extents[0].count = 0;
    if (column->present) TRY(dataset_write_from(writer->dataset, block, gathered));
  }
  return PERCEPT_OK;
}

static Status write_per_cell(const Study *study, const Bundle *labels, const Output *output,
                             Dataset *dataset) {
  const Output *source = model_output(study->model, output->source);
  const int runs = design_runs(study);
  const size_t per_run = output_values_per_run(labels, source);
  for (Section at = {0, 0}; at.first + at.count < design_jobs(study);) {
    at = section_at(study, at.first + at.count, MAX(runs, section_jobs(per_run * sizeof(double))));
    Block block = section_block(study, labels, source, runs, at);
    block.type = VALUE_DOUBLE;
    g_autofree double *values = g_new(double, block_count(&block));
    g_autofree double *results = g_new(double, at.count / runs);
    TRY(dataset_read(dataset, &block, values));
    for (int cell = 0; cell < at.count / runs; cell++)
      results[cell] = output->of_cell(values + cell * per_run * runs, runs, (int)per_run);
    block = section_block(study, labels, output, runs, at);
    block.data = results;
    TRY(dataset_write(dataset, &block));
  }
  return coordinates_attach(study, output->name, dataset);
}

Status results_write_cell_outputs(const Study *study, const Bundle *labels, Dataset *dataset) {
  for (const Output *output = study->model->outputs; output->name; output++)
    if (output->layout == PER_CELL && dataset_has(dataset, output->source))
      TRY(write_per_cell(study, labels, output, dataset));
  return PERCEPT_OK;
}

Status results_write(const Study *study, const Bundle *manifest, const Journal *journal, Rows rows,
                     Dataset *dataset) {
  const Output *outputs = study->model->outputs;
  int output_count = 0;
  while (outputs[output_count].name) output_count++;
  g_autoptr(Bundle) labels = study_axis_labels(study);
  g_autofree Column *columns = g_new0(Column, output_count + 1);
  g_autoptr(TextIndex) builds = text_index_create();
  g_autoptr(GString) build_lines = g_string_new(NULL);
  Writer writer = {.study = study,
                   .journal = journal,
                   .rows = rows,
                   .dataset = dataset,
                   .model = study->model,
                   .labels = labels,
                   .columns = columns,
                   .builds = builds,
                   .build_lines = build_lines};
  TRY(survey(&writer));
  TRY(coordinates_write_design(study, writer.detail_runs, dataset));
  for (int o = 0; o < output_count; o++)
    if (columns[o].present) TRY(coordinates_write_axes(labels, &outputs[o], dataset));
  TRY(manifest_write(manifest, dataset));
  for (Section at = {0, 0}; at.first + at.count < design_jobs(study);) {
    at = section_at(study, at.first + at.count, section_jobs(journal_largest_entry(journal)));
    TRY(write_section(&writer, at));
  }
  TRY(dataset_set_attribute(dataset, NULL, "builds", build_lines->str));
  return results_write_cell_outputs(study, labels, dataset);
}
