#include "store/arrangement.h"

#include <math.h>

#include "base/text.h"
#include "store/coordinates.h"

static void order_destroy(void *order) {
  g_free(((Order *)order)->places);
  g_free(order);
}

Arrangement arrangement_of(const char *path, Dataset *file) {
  return (Arrangement){
      path, file, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, order_destroy), false};
}

void arrangement_clear(Arrangement *self) { g_hash_table_unref(self->orders); }

Status arrangement_add(Arrangement *self, const char *name, const int *indices, size_t count,
                       size_t length) {
  Order *order = g_new(Order, 1);
  *order = (Order){length, count, NULL};
  g_hash_table_insert(self->orders, g_strdup(name), order);
  if (!indices) return PERCEPT_OK;
  bool in_order = count == length;
  for (size_t i = 0; i < count; i++) in_order &= (size_t)indices[i] == i;
  if (in_order) return PERCEPT_OK;
  self->disturbed = true;
  order->places = memset(g_new(int, length + 1), -1, length * sizeof(int));
  for (size_t i = 0; i < count; i++) {
    REQUIRE((size_t)indices[i] < length,
            "%s has been edited: its coordinate '%s' has a value that its study does not",
            self->path, name);
    REQUIRE(order->places[indices[i]] < 0,
            "%s has been edited: its coordinate '%s' has a value twice", self->path, name);
    order->places[indices[i]] = (int)i;
  }
  return PERCEPT_OK;
}

static Status describe_coordinate(const Arrangement *self, const char *name, Block *block) {
  REQUIRE(dataset_has(self->file, name), "%s has been edited: it lacks the coordinate '%s'",
          self->path, name);
  TRY(dataset_describe(self->file, name, block));
  REQUIRE(block->dimensions <= 1, "%s has been edited: '%s' is no longer a coordinate", self->path,
          name);
  return PERCEPT_OK;
}

Status arrangement_read_labels(Arrangement *self, const char *name, const char *const *labels) {
  Block block;
  TRY(describe_coordinate(self, name, &block));
  size_t count = 0;
  g_autofree void *values = NULL;
  TRY(dataset_read_all(self->file, name, block.type == VALUE_TEXT ? VALUE_TEXT : VALUE_DOUBLE,
                       &count, &values));
  g_autoptr(TextIndex) known = text_index_of(labels);
  g_autofree int *indices = g_new(int, count + 1);
  for (size_t i = 0; i < count; i++) {
    g_autofree char *label = block.type == VALUE_TEXT ? g_strdup(((char **)values)[i])
                                                      : text_from_number(((double *)values)[i]);
    indices[i] = text_index_find(known, label);
    REQUIRE(indices[i] >= 0, "%s has been edited: its study has no %s '%s'", self->path, name,
            label);
  }
  return arrangement_add(self, name, indices, count, g_strv_length((char **)labels));
}

/* A piece at a time, since there may be many millions of rows. */
static Status counts_up(const Arrangement *self, Block block, bool *in_order) {
  enum { AT_ONCE = 1 << 16 };
  g_autofree int *numbers = g_new(int, AT_ONCE);
  Extent *extent = &block.extents[0];
  block.type = VALUE_INT;
  *in_order = block.dimensions == 1;
  for (extent->first = 0; *in_order && extent->first < extent->length; extent->first += AT_ONCE) {
    extent->count = MIN(AT_ONCE, extent->length - extent->first);
    TRY(dataset_read(self->file, &block, numbers));
    for (size_t i = 0; i < extent->count; i++) *in_order &= (size_t)numbers[i] == extent->first + i;
  }
  return PERCEPT_OK;
}

Status arrangement_read_numbers(Arrangement *self, const char *name, size_t length, size_t most) {
  Block block;
  TRY(describe_coordinate(self, name, &block));
  size_t count = block_count(&block), needed = 0;
  bool in_order = false;
  TRY(counts_up(self, block, &in_order));
  if (in_order && (length ? count == length : count <= most))
    return arrangement_add(self, name, NULL, count, count);
  g_autofree int *numbers = NULL;
  TRY(dataset_read_all(self->file, name, VALUE_INT, &count, &numbers));
  for (size_t i = 0; i < count; i++) needed = MAX(needed, (size_t)MAX(numbers[i], 0) + 1);
  return arrangement_add(self, name, numbers, count, length ? length : MIN(needed, most));
}

const Order *arrangement_order(const Arrangement *self, const char *dimension) {
  return g_hash_table_lookup(self->orders, dimension);
}

Status arrangement_require_whole(const Arrangement *self, const char *name) {
  const Order *order = arrangement_order(self, name);
  REQUIRE(order->length == order->stored_length,
          "%s has been edited: only %zu of its %zu values of '%s' are left", self->path,
          order->stored_length, order->length, name);
  return PERCEPT_OK;
}

/* The file's step along each of percept's dimensions; 0 for one that selecting a single label
 * removed. */
static Status find_strides(Arrangement *self, const Block *proper, size_t *strides) {
  Block stored;
  TRY(dataset_describe(self->file, proper->name, &stored));
  memset(strides, 0, MAX_DIMENSIONS * sizeof *strides);
  size_t stride = 1;
  for (int s = stored.dimensions - 1; s >= 0; s--) {
    int d = 0;
    while (d < proper->dimensions && !g_str_equal(proper->extents[d].name, stored.extents[s].name))
      d++;
    const Order *order = arrangement_order(self, stored.extents[s].name);
    REQUIRE(d < proper->dimensions && order && order->stored_length == stored.extents[s].length,
            "%s has been edited: '%s' has the dimension '%s'", self->path, proper->name,
            stored.extents[s].name);
    strides[d] = MAX(stride, 1);
    stride *= stored.extents[s].length;
    self->disturbed |= d != s;
  }
  for (int d = 0; d < proper->dimensions; d++) {
    const Order *order = arrangement_order(self, proper->extents[d].name);
    REQUIRE(strides[d] || (order && order->stored_length == 1),
            "%s has been edited: '%s' lacks the dimension '%s'", self->path, proper->name,
            proper->extents[d].name);
  }
  self->disturbed |= stored.dimensions != proper->dimensions || stored.type != proper->type;
  return PERCEPT_OK;
}

Status arrangement_check(Arrangement *self, const Block *proper) {
  size_t strides[MAX_DIMENSIONS];
  return find_strides(self, proper, strides);
}

/* Where the value with percept's flat index lies in the file, or SIZE_MAX. */
static size_t stored_index(const Block *proper, const Order *orders, const size_t *strides,
                           size_t index) {
  size_t found = 0;
  for (int d = proper->dimensions - 1; d >= 0; d--) {
    const size_t length = MAX(1, proper->extents[d].length), place = index % length;
    const int *places = orders[d].places;
    index /= length;
    if (places && places[place] < 0) return SIZE_MAX;
    found += strides[d] * (places ? (size_t)places[place] : place);
  }
  return found;
}

static void set_number(ValueType type, void *values, size_t index, double number) {
  const bool whole = fabs(number) <= INT_MAX;
  if (type == VALUE_DOUBLE) ((double *)values)[index] = number;
  if (type == VALUE_FLOAT) ((float *)values)[index] = (float)number;
  if (type == VALUE_INT) ((int *)values)[index] = whole ? (int)number : MISSING_INT;
  if (type == VALUE_BYTE) ((uint8_t *)values)[index] = whole ? (uint8_t)(int)number : 0;
}

Status arrangement_copy(Arrangement *self, Block proper, Dataset *copy) {
  size_t strides[MAX_DIMENSIONS] = {0}, count = 0;
  Order orders[MAX_DIMENSIONS] = {0};
  TRY(find_strides(self, &proper, strides));
  for (int d = 0; d < proper.dimensions; d++)
    orders[d] = *arrangement_order(self, proper.extents[d].name);
  const bool is_text = proper.type == VALUE_TEXT;
  g_autofree void *stored = NULL;
  TRY(dataset_read_all(self->file, proper.name, is_text ? VALUE_TEXT : VALUE_DOUBLE, &count,
                       &stored));
  const size_t total = block_count(&proper);
  g_autofree void *values = g_malloc_n(total + 1, value_bytes(proper.type));
  for (size_t i = 0; i < total; i++) {
    const size_t from = stored_index(&proper, orders, strides, i);
    if (is_text)
      ((const char **)values)[i] = from < count ? ((const char **)stored)[from] : "";
    else
      set_number(proper.type, values, i, from < count ? ((const double *)stored)[from] : NAN);
  }
  proper.data = values;
  return dataset_write(copy, &proper);
}

char *numbering_name(const char *dimension) { return g_strconcat(dimension, "_number", NULL); }

Status numbering_write(Extent extent, Dataset *dataset) {
  g_autofree char *name = numbering_name(extent.name);
  if (dataset_has(dataset, name)) return PERCEPT_OK;
  return coordinates_write_numbers(name, extent, "place in the order that percept wrote", dataset);
}

Status arrangement_read_numbering(Arrangement *self, const char *dimension, size_t length) {
  g_autofree char *name = numbering_name(dimension);
  g_autofree int *numbers = NULL;
  size_t count = 0;
  Block block;
  TRY(describe_coordinate(self, name, &block));
  REQUIRE(!block.dimensions || g_str_equal(block.extents[0].name, dimension),
          "%s has been edited: its dimension '%s' is now called '%s'", self->path, dimension,
          block.extents[0].name);
  TRY(dataset_read_all(self->file, name, VALUE_INT, &count, &numbers));
  TRY(arrangement_add(self, dimension, numbers, count, length));
  return arrangement_require_whole(self, dimension);
}
