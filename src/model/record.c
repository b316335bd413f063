#include "model/record.h"

size_t record_count(const Bundle *record, const Output *output) {
  return record ? bundle_count_values(record, output->name, output->type) : 0;
}

size_t axis_length(const Bundle *labels, const char *axis) {
  return bundle_count_values(labels, axis, VALUE_TEXT);
}

size_t output_values_per_run(const Bundle *labels, const Output *output) {
  size_t count = 1;
  for (int a = 0; a < 2 && output->axes[a]; a++) count *= axis_length(labels, output->axes[a]);
  return count;
}

size_t record_rows(const Model *model, const Bundle *record, const Output *output) {
  size_t rows = 0;
  for (const Output *other = model->outputs; other->name && !rows; other++)
    if (outputs_share_rows(other, output)) rows = record_count(record, other);
  return rows;
}

Status record_check(const Model *model, const Bundle *labels, const Bundle *record) {
  for (int i = 0; bundle_name(record, i); i++) {
    const char *name = bundle_name(record, i);
    if (g_str_equal(name, RECORD_BUILD)) continue;
    const Output *output = model_output(model, name);
    ENSURE(output && output->layout != PER_CELL,
           "a run gave '%s', which is no output of the %s model", name, model->name);
    const size_t count = record_count(record, output);
    const size_t bytes = bundle_count(record, name, 1);
    ENSURE(output->type == VALUE_TEXT ? !bytes || !bundle_text(record, name)[bytes - 1]
                                      : bytes == count * value_bytes(output->type),
           "a run gave %s in the wrong type", name);
    if (!count) continue;
    const size_t expected = output->layout == RAGGED ? record_rows(model, record, output)
                                                     : output_values_per_run(labels, output);
    ENSURE(count == expected, "a run gave %zu values of %s instead of %zu", count, name, expected);
  }
  return PERCEPT_OK;
}
