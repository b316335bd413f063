#include "model/record.h"

static size_t text_count(const Bundle *bundle, const char *name) {
  size_t bytes = 0, count = 0;
  const char *data = bundle_get(bundle, name, &bytes);
  for (size_t i = 0; i < bytes; i++) count += !data[i];
  return count;
}

size_t record_count(const Bundle *record, const Output *output) {
  if (!record) return 0;
  if (output->type == VALUE_TEXT) return text_count(record, output->name);
  return bundle_count(record, output->name, value_bytes(output->type));
}

size_t axis_length(const Bundle *labels, const char *axis) { return text_count(labels, axis); }

size_t output_values_per_run(const Bundle *labels, const Output *output) {
  size_t count = 1;
  for (int a = 0; a < 2 && output->axes[a]; a++) count *= axis_length(labels, output->axes[a]);
  return count;
}

/* The length of the first output on the same ragged axis that the record has. */
static size_t row_count(const Model *model, const Bundle *record, const Output *output) {
  const Output *first = model->outputs;
  while (first != output &&
         (first->layout != RAGGED || !g_str_equal(first->axes[0], output->axes[0]) ||
          !record_count(record, first)))
    first++;
  return record_count(record, first);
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
    const size_t expected = output->layout == RAGGED ? row_count(model, record, output)
                                                     : output_values_per_run(labels, output);
    ENSURE(count == expected, "a run gave %zu values of %s instead of %zu", count, name, expected);
  }
  return PERCEPT_OK;
}
