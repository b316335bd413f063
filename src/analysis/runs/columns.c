#include "analysis/runs/columns.h"

#include <math.h>

#include "model/experiment.h"
#include "model/record.h"

const Output *stored_column(const Results *results, const char *axis, const char *name) {
  for (const Output *output = results->study->model->outputs; output->name; output++)
    if (!g_strcmp0(output->column, name) && !g_strcmp0(output->axes[0], axis))
      return dataset_has(results->dataset, output->name) ? output : NULL;
  return NULL;
}

Carried carried_of_cell(const Results *results, int cell) {
  const Parameters parameters = design_parameters(results->study, cell);
  const Value *trials = experiment_trials(&parameters);
  return carried_find(results->manifest, trials ? trials->text : "");
}

Column column_of_record(const Bundle *record, const Output *output) {
  return (Column){.output = output,
                  .data = bundle_get(record, output->name, NULL),
                  .count = record_count(record, output)};
}

Column column_with_texts(const Bundle *record, const Bundle *labels, const Output *output) {
  Column self = column_of_record(record, output);
  if (output->type == VALUE_TEXT) self.texts = bundle_texts(record, output->name, &self.text_count);
  if (!output->source) return self;
  const Bundle *holder = bundle_get(labels, output->source, NULL) ? labels : record;
  self.texts = bundle_texts(holder, output->source, &self.text_count);
  return self;
}

void column_clear(Column *self) { g_clear_pointer(&self->texts, g_free); }

double column_number(const Column *self, size_t row) {
  if (row >= self->count) return NAN;
  if (self->output->type == VALUE_DOUBLE) return ((const double *)self->data)[row];
  if (self->output->type == VALUE_FLOAT) return ((const float *)self->data)[row];
  if (self->output->type == VALUE_BYTE) return ((const uint8_t *)self->data)[row];
  const int number = ((const int *)self->data)[row];
  return number == MISSING_INT ? NAN : (double)number;
}

bool column_has_numbers(const Column *self) {
  for (size_t row = 0; row < self->count; row++)
    if (!isnan(column_number(self, row))) return true;
  return false;
}

const char *column_text(const Column *self, size_t row) {
  const double index = self->output->source ? column_number(self, row) : (double)row;
  return index >= 0 && index < (double)self->text_count ? self->texts[(size_t)index] : "";
}
