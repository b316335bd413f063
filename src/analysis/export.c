#include "analysis/summary.h"

enum { MOST_COLUMNS = 16 };

typedef struct {
  const Results *results;
  Sheet *sheet;
  const Output *columns[MOST_COLUMNS]; /* those that identify a row, then the variable */
  int count;
  const char **labels[2];
  size_t lengths[2];
} Exporter;

/* One output of a record, and the texts that it is or indexes. */
typedef struct {
  const void *data;
  const char **texts;
  size_t text_count;
} Values;

static void add_value(Sheet *sheet, const Output *output, const Values *values, size_t i) {
  if (output->type == VALUE_TEXT) sheet_text(sheet, output->name, values->texts[i]);
  if (output->type == VALUE_DOUBLE)
    sheet_number(sheet, output->name, ((const double *)values->data)[i], 0);
  if (output->type == VALUE_FLOAT)
    sheet_float(sheet, output->name, ((const float *)values->data)[i]);
  if (output->type != VALUE_INT) return;
  const int number = ((const int *)values->data)[i];
  if (output->source)
    sheet_text(sheet, output->source,
               (size_t)number < values->text_count ? values->texts[number] : "");
  sheet_number(sheet, output->name, number, 0);
}

static Status export_record(int job, const Bundle *record, void *context) {
  const Exporter *self = context;
  const Output *variable = self->columns[self->count - 1];
  const int runs = design_runs(self->results->study);
  Values values[MOST_COLUMNS] = {{0}};
  size_t rows = SIZE_MAX;
  for (int c = 0; c < self->count; c++) {
    const Output *output = self->columns[c];
    values[c].data = bundle_get(record, output->name, NULL);
    if (output->type == VALUE_TEXT || output->source)
      values[c].texts = bundle_texts(record, output->source ? output->source : output->name,
                                     &values[c].text_count);
    rows = MIN(rows, output->type == VALUE_TEXT
                         ? values[c].text_count
                         : bundle_count(record, output->name, value_bytes(output->type)));
  }
  for (size_t row = 0; row < rows; row++) {
    design_add_columns(self->results->study, job / runs, self->sheet);
    sheet_number(self->sheet, "run", job % runs, 0);
    if (variable->layout == RAGGED && self->count == 1 && !variable->identifies_row)
      sheet_number(self->sheet, variable->axes[0], (double)row, 0);
    for (int a = 0; a < 2 && self->lengths[a]; a++)
      sheet_text(self->sheet, variable->axes[a],
                 self->labels[a][(a ? row : row / MAX(1, self->lengths[1])) % self->lengths[a]]);
    for (int c = 0; c < self->count; c++) add_value(self->sheet, self->columns[c], &values[c], row);
    sheet_end_row(self->sheet);
  }
  for (int c = 0; c < self->count; c++) g_free(values[c].texts);
  return PERCEPT_OK;
}

static Status export_cells(Results *results, const Output *variable, Sheet *sheet) {
  g_autofree double *values = NULL;
  TRY(results_numbers(results, variable->name, &values, NULL));
  for (int cell = 0; cell < design_cells(results->study); cell++) {
    design_add_columns(results->study, cell, sheet);
    sheet_number(sheet, variable->name, values[cell], 0);
    sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}

Status export_print(Results *results, const char *name, FILE *out) {
  const Output *variable = NULL;
  TRY(results_find(results, name, &variable));
  g_autoptr(Sheet) sheet = sheet_create(out, true);
  if (variable->layout == PER_CELL) return export_cells(results, variable, sheet);
  Exporter self = {.results = results, .sheet = sheet};
  for (const Output *other = results->study->model->outputs; other->name; other++)
    if (other->identifies_row && other != variable && !g_strcmp0(other->axes[0], variable->axes[0]))
      self.columns[self.count++] = other;
  self.columns[self.count++] = variable;
  const char *names[2 * MOST_COLUMNS + 1] = {NULL};
  for (int c = 0, n = 0; c < self.count; c++) {
    names[n++] = self.columns[c]->name;
    if (self.columns[c]->source) names[n++] = self.columns[c]->source;
  }
  for (int a = 0; a < 2 && variable->layout != RAGGED && variable->axes[a]; a++)
    self.labels[a] = bundle_texts(results->labels, variable->axes[a], &self.lengths[a]);
  const Status status = results_each_record(results, names, export_record, &self);
  g_free(self.labels[0]);
  g_free(self.labels[1]);
  return status;
}
