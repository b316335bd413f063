#include "store/section.h"

enum { SECTION_BYTES = 8 << 20 };

Section section_at(const Study *study, int first, int most) {
  const int runs = design_runs(study), last = study->factor_count - 1;
  if (first % runs || most < runs || last < 0)
    return (Section){first, MIN(most, runs - first % runs)};
  const int cells_left = design_level_count(study, last) - design_level(study, first / runs, last);
  return (Section){first, runs * MIN(most / runs, cells_left)};
}

int section_jobs(size_t record_bytes) {
  return (int)CLAMP(SECTION_BYTES / (record_bytes + 1), 1, 4096);
}

Block section_block(const Study *study, const Bundle *labels, const Output *output, int runs,
                    Section section) {
  const int all_runs = design_runs(study), cell = section.first / all_runs;
  Block block = {
      .name = output->name, .units = output->units, .help = output->help, .type = output->type};
  for (int f = 0; f < study->factor_count; f++) {
    const int cells = f == study->factor_count - 1 ? MAX(1, section.count / all_runs) : 1;
    block.extents[block.dimensions++] =
        (Extent){design_factor_name(study, f), design_level_count(study, f),
                 design_level(study, cell, f), cells};
  }
  if (output->layout == PER_CELL) return block;
  const int first = MIN(section.first % all_runs, runs);
  block.extents[block.dimensions++] = (Extent){output->layout == PER_RUN ? "run" : "detail_run",
                                               runs, first, MIN(section.count, runs - first)};
  for (int a = 0; a < 2 && output->axes[a]; a++)
    block.extents[block.dimensions++] =
        extent_whole(output->axes[a], axis_length(labels, output->axes[a]));
  return block;
}

Block output_rows(const Output *output, Extent rows) {
  Block block = block_vector(output->name, rows.name, 0, output->type, NULL, output->help);
  block.units = output->units;
  block.extents[0] = rows;
  return block;
}

Bundle *study_axis_labels(const Study *study) {
  Bundle *labels = bundle_create();
  const Parameters parameters = design_parameters(study, 0);
  if (study->model->label_axes) study->model->label_axes(&parameters, labels);
  return labels;
}

const Output FINISHED = {"finished", VALUE_INT, PER_RUN, .help = "1 if the run is in this file"};

const Output RUN_BUILD = {RECORD_BUILD, VALUE_INT, PER_RUN,
                          .help = "line of the attribute builds that made the run, from 0"};

static const char *joined(const char *axis, const char *suffix) {
  g_autofree char *name = g_strconcat(axis, suffix, NULL);
  return g_intern_string(name);
}

Output ragged_count(const char *axis) {
  return (Output){joined(axis, "_count"), VALUE_INT, PER_RUN, .help = "rows of this run"};
}

Output ragged_start(const char *axis) {
  return (Output){joined(axis, "_start"), VALUE_INT, PER_RUN, .help = "first row of this run"};
}

bool leads_ragged_axis(const Model *model, const Output *output) {
  const Output *first = model->outputs;
  while (first != output && !outputs_share_rows(first, output)) first++;
  return first == output && output->layout == RAGGED;
}

GArray *stored_outputs(const Model *model) {
  GArray *outputs = g_array_new(FALSE, FALSE, sizeof(Output));
  for (const Output *output = model->outputs; output->name; output++)
    g_array_append_vals(outputs, output, 1);
  g_array_append_vals(outputs, (const Output[]){FINISHED, RUN_BUILD}, 2);
  for (const Output *output = model->outputs; output->name; output++)
    if (leads_ragged_axis(model, output))
      g_array_append_vals(
          outputs, (const Output[]){ragged_count(output->axes[0]), ragged_start(output->axes[0])},
          2);
  return outputs;
}
