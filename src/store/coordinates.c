#include "store/coordinates.h"

#include <math.h>

Status coordinates_write_numbers(const char *name, Extent extent, const char *help,
                                 Dataset *dataset) {
  g_autofree int *numbers = g_new(int, extent.count + 1);
  for (size_t i = 0; i < extent.count; i++) numbers[i] = (int)(extent.first + i);
  Block block = block_vector(name, extent.name, extent.length, VALUE_INT, numbers, help);
  block.extents[0] = extent;
  return dataset_write(dataset, &block);
}

static Status write_levels(const Study *study, int index, const char *dimension, Dataset *dataset) {
  const int count = study_level_count(study, index);
  const Key *key = study_key(study, index);
  g_autofree const char **texts = g_new(const char *, count);
  g_autofree double *numbers = g_new(double, count);
  g_autofree int *integers = g_new(int, count);
  ValueType type = key->type == KEY_INTEGER ? VALUE_INT : VALUE_DOUBLE;
  for (int level = 0; level < count; level++) {
    const Value *value = study_level(study, index, level);
    if (isnan(value->number)) type = VALUE_TEXT;
    if (type == VALUE_INT && value->number > INT_MAX) type = VALUE_DOUBLE;
    texts[level] = value->text;
    numbers[level] = value->number;
    integers[level] = type == VALUE_INT ? (int)value->number : 0;
  }
  const void *data[] = {[VALUE_DOUBLE] = numbers, [VALUE_INT] = integers, [VALUE_TEXT] = texts};
  const Block block = block_vector(key->name, dimension, count, type, data[type], key->help);
  return dataset_write(dataset, &block);
}

Status coordinates_write_design(const Study *study, int detail_runs, Dataset *dataset) {
  if (study->setting_count)
    TRY(coordinates_write_numbers("setting", extent_whole("setting", study->setting_count),
                                  "number of the setting", dataset));
  for (int key = 0; key < study->key_count; key++)
    if (study->keys[key].in_settings) TRY(write_levels(study, key, "setting", dataset));
  for (int f = study->setting_count > 0; f < study->factor_count; f++)
    TRY(write_levels(study, study->factors[f], design_factor_name(study, f), dataset));
  TRY(coordinates_write_numbers("run", extent_whole("run", design_runs(study)), "run number",
                                dataset));
  if (detail_runs)
    TRY(coordinates_write_numbers("detail_run", extent_whole("detail_run", detail_runs),
                                  "run number", dataset));
  return PERCEPT_OK;
}

Status coordinates_write_axes(const Bundle *labels, const Output *output, Dataset *dataset) {
  for (int a = 0; a < 2 && output->layout != RAGGED && output->axes[a]; a++) {
    const char *axis = output->axes[a];
    const size_t count = bundle_count_values(labels, axis, VALUE_TEXT);
    if (!dataset_has(dataset, axis))
      TRY(dataset_write_from(dataset, block_vector(axis, axis, count, VALUE_TEXT, NULL, axis),
                             labels));
  }
  return PERCEPT_OK;
}

Status coordinates_attach(const Study *study, const char *variable, Dataset *dataset) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (int key = 0; key < study->key_count; key++)
    if (study->keys[key].in_settings)
      g_string_append_printf(names, "%s%s", names->len ? " " : "", study_key(study, key)->name);
  return names->len ? dataset_set_attribute(dataset, variable, "coordinates", names->str)
                    : PERCEPT_OK;
}
