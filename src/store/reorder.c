#include "store/reorder.h"

#include "store/arrangement.h"
#include "store/coordinates.h"
#include "store/section.h"
#include "store/writer.h"

typedef struct {
  Arrangement *file;
  const Study *study;
  const Bundle *labels;
} Reader;

/* No row may be missing, so each number is below their count. */
static Status read_row_numbers(Reader *self, const char *axis) {
  Block block;
  TRY(dataset_describe(self->file->file, axis, &block));
  const Status status = arrangement_read_numbers(self->file, axis, block_count(&block), 0);
  REQUIRE(status != PERCEPT_BAD_INPUT,
          "%s has been edited: rows of '%s' were removed or renumbered", self->file->path, axis);
  return status;
}

static Status read_design(Reader *self) {
  const Study *study = self->study;
  for (int f = 0; f < study->factor_count; f++) {
    const int count = design_level_count(study, f);
    g_auto(GStrv) levels = g_new0(char *, count + 1);
    for (int level = 0; level < count; level++) levels[level] = design_level_text(study, f, level);
    TRY(arrangement_read_labels(self->file, design_factor_name(study, f),
                                (const char *const *)levels));
  }
  TRY(arrangement_read_numbers(self->file, "run", design_runs(study), 0));
  return dataset_has(self->file->file, "detail_run")
             ? arrangement_read_numbers(self->file, "detail_run", 0, design_runs(study))
             : PERCEPT_OK;
}

/* What was computed over all of an axis, such as accuracy, would not hold for a part of it. */
static Status read_axis(Reader *self, const Output *output, const char *axis) {
  if (arrangement_order(self->file, axis)) return PERCEPT_OK;
  if (output->layout != RAGGED) {
    g_autofree const char **labels = bundle_texts(self->labels, axis, NULL);
    TRY(arrangement_read_labels(self->file, axis, labels));
  } else if (dataset_has(self->file->file, axis)) {
    TRY(read_row_numbers(self, axis));
  } else {
    Block block;
    TRY(dataset_describe(self->file->file, output->name, &block));
    TRY(arrangement_add(self->file, axis, NULL, block_count(&block), block_count(&block)));
  }
  return arrangement_require_whole(self->file, axis);
}

/* The whole variable, as percept lays it out. */
static Block proper_block(const Reader *self, const Output *output) {
  const Order *detail = arrangement_order(self->file, "detail_run");
  const int runs = output->layout == PER_RUN ? design_runs(self->study)
                   : detail                  ? (int)detail->length
                                             : 0;
  Block block =
      output->layout == RAGGED
          ? output_rows(output,
                        extent_whole(output->axes[0],
                                     arrangement_order(self->file, output->axes[0])->length))
          : section_block(self->study, self->labels, output, runs, (Section){0, 1});
  for (int d = 0; d < block.dimensions; d++)
    block.extents[d] = extent_whole(block.extents[d].name, block.extents[d].length);
  block.has_missing = true;
  return block;
}

/* Adds each variable of the runs that the file has to `blocks`. */
static Status survey(Reader *self, GArray *blocks) {
  TRY(read_design(self));
  g_autoptr(GArray) outputs = stored_outputs(self->study->model);
  for (guint i = 0; i < outputs->len; i++) {
    const Output *output = &g_array_index(outputs, Output, i);
    if (output->layout == PER_CELL || !dataset_has(self->file->file, output->name)) continue;
    for (int a = 0; a < 2 && output->axes[a]; a++) TRY(read_axis(self, output, output->axes[a]));
    const Block proper = proper_block(self, output);
    g_array_append_vals(blocks, &proper, 1);
    TRY(arrangement_check(self->file, &proper));
  }
  return PERCEPT_OK;
}

Status reorder_if_needed(const char *path, const Study *study, const Bundle *labels,
                         Dataset **dataset) {
  g_auto(Arrangement) file = arrangement_of(path, *dataset);
  g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
  TRY(survey(&(Reader){&file, study, labels}, blocks));
  if (!file.disturbed) return PERCEPT_OK;
  g_autoptr(Dataset) copy = NULL;
  TRY(dataset_create(NULL, "results", &copy));
  dataset_rename(copy, path);
  const Order *detail = arrangement_order(&file, "detail_run");
  TRY(coordinates_write_design(study, detail ? (int)detail->length : 0, copy));
  for (guint b = 0; b < blocks->len; b++)
    TRY(arrangement_copy(&file, g_array_index(blocks, Block, b), copy));
  TRY(results_write_cell_outputs(study, labels, copy));
  dataset_destroy(*dataset);
  *dataset = g_steal_pointer(&copy);
  return PERCEPT_OK;
}
