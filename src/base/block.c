#include <math.h>

#include "base/dataset.h"

size_t value_bytes(ValueType type) {
  const size_t sizes[] = {sizeof(double), sizeof(float), sizeof(int), sizeof(char *), 1};
  return sizes[type];
}

size_t block_count(const Block *block) {
  size_t count = 1;
  for (int d = 0; d < block->dimensions; d++) count *= block->extents[d].count;
  return count;
}

Block block_vector(const char *name, const char *dimension, size_t length, ValueType type,
                   const void *data, const char *help) {
  return (Block){.name = name,
                 .help = help,
                 .type = type,
                 .dimensions = 1,
                 .extents = {extent_whole(dimension, length)},
                 .data = data};
}

Block block_rows(const char *name, Extent rows, Extent columns, const float *data,
                 const char *help) {
  return (Block){.name = name,
                 .units = "1",
                 .help = help,
                 .type = VALUE_FLOAT,
                 .dimensions = 2,
                 .extents = {rows, columns},
                 .data = data};
}

void bundle_add_values(Bundle *bundle, const char *name, ValueType type, const void *values,
                       size_t count) {
  if (type != VALUE_TEXT) bundle_add(bundle, name, values, count * value_bytes(type));
  for (size_t i = 0; type == VALUE_TEXT && i < count; i++)
    bundle_add_text(bundle, name, ((const char *const *)values)[i]);
}

void bundle_add_missing(Bundle *bundle, const char *name, ValueType type, size_t count) {
  const void *missing[] = {[VALUE_DOUBLE] = &(double){NAN},
                           [VALUE_FLOAT] = &(float){NAN},
                           [VALUE_INT] = &(int){MISSING_INT},
                           [VALUE_TEXT] = &(const char *){""},
                           [VALUE_BYTE] = &(uint8_t){0}};
  for (size_t i = 0; i < count; i++) bundle_add_values(bundle, name, type, missing[type], 1);
}

size_t bundle_count_values(const Bundle *bundle, const char *name, ValueType type) {
  if (type != VALUE_TEXT) return bundle_count(bundle, name, value_bytes(type));
  size_t bytes = 0, count = 0;
  const char *data = bundle_get(bundle, name, &bytes);
  for (size_t i = 0; i < bytes; i++) count += !data[i];
  return count;
}

static Status write_array(Dataset *dataset, Block block, const Bundle *arrays, const char *name) {
  g_autofree const char **texts =
      block.type == VALUE_TEXT ? bundle_texts(arrays, name, NULL) : NULL;
  block.data = texts ? (const void *)texts : bundle_get(arrays, name, NULL);
  return dataset_write(dataset, &block);
}

Status dataset_write_from(Dataset *dataset, Block block, const Bundle *arrays) {
  return write_array(dataset, block, arrays, block.name);
}

Bundle *block_pack(const Block *block) {
  Bundle *packed = bundle_create();
  bundle_add_text(packed, "name", block->name);
  bundle_add_text(packed, "help", block->help);
  if (block->units) bundle_add_text(packed, "units", block->units);
  bundle_add_int(packed, "type", (int)block->type);
  for (int d = 0; d < block->dimensions; d++) {
    const Extent *extent = &block->extents[d];
    bundle_add_text(packed, "dimensions", extent->name);
    bundle_add(packed, "extents", (size_t[]){extent->length, extent->first, extent->count},
               3 * sizeof(size_t));
  }
  bundle_add_values(packed, "data", block->type, block->data, block_count(block));
  return packed;
}

Status dataset_write_packed(Dataset *dataset, const Bundle *packed) {
  g_autofree const char **names = bundle_texts(packed, "dimensions", NULL);
  const size_t *numbers = bundle_get(packed, "extents", NULL);
  Block block = {.name = bundle_text(packed, "name"),
                 .units = bundle_get(packed, "units", NULL),
                 .help = bundle_text(packed, "help"),
                 .type = (ValueType)bundle_int(packed, "type")};
  for (const char **name = names; *name; name++, numbers += 3)
    block.extents[block.dimensions++] = (Extent){*name, numbers[0], numbers[1], numbers[2]};
  return write_array(dataset, block, packed, "data");
}
