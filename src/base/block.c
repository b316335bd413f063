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
  return (Block){name, NULL, help, type, 1, {extent_whole(dimension, length)}, data};
}

Block block_rows(const char *name, Extent rows, Extent columns, const float *data,
                 const char *help) {
  return (Block){name, "1", help, VALUE_FLOAT, 2, {rows, columns}, data};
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
  if (block->type != VALUE_TEXT)
    bundle_add(packed, "data", block->data, block_count(block) * value_bytes(block->type));
  for (size_t i = 0; block->type == VALUE_TEXT && i < block_count(block); i++)
    bundle_add_text(packed, "texts", ((const char *const *)block->data)[i]);
  return packed;
}

Status dataset_write_packed(Dataset *dataset, const Bundle *packed) {
  g_autofree const char **names = bundle_texts(packed, "dimensions", NULL);
  g_autofree const char **texts = bundle_texts(packed, "texts", NULL);
  const size_t *numbers = bundle_get(packed, "extents", NULL);
  Block block = {.name = bundle_text(packed, "name"),
                 .units = bundle_get(packed, "units", NULL),
                 .help = bundle_text(packed, "help"),
                 .type = (ValueType)bundle_int(packed, "type")};
  block.data = block.type == VALUE_TEXT ? (const void *)texts : bundle_get(packed, "data", NULL);
  for (const char **name = names; *name; name++, numbers += 3)
    block.extents[block.dimensions++] = (Extent){*name, numbers[0], numbers[1], numbers[2]};
  return dataset_write(dataset, &block);
}
