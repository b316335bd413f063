#include "store/reorder.h"

#include <math.h>

#include "base/text.h"
#include "store/coordinates.h"
#include "store/section.h"
#include "store/writer.h"

/* Where each of a dimension's places, in percept's order, lies in the file; -1 if nowhere. */
typedef struct {
  size_t length, stored_length;
  int *places; /* NULL if they lie in order */
} Order;

typedef struct {
  const char *path;
  const Study *study;
  const Bundle *labels;
  Dataset *file;
  GHashTable *orders; /* of the dimensions, by name */
  GArray *variables;  /* of Output */
  bool disturbed;
} Reader;

static void order_destroy(void *order) {
  g_free(((Order *)order)->places);
  g_free(order);
}

/* Records that the file's i-th label is percept's `indices[i]`; without `indices`, its i-th. */
static Status add_order(Reader *self, const char *name, const int *indices, size_t count,
                        size_t length) {
  Order *order = g_new(Order, 1);
  *order = (Order){length, count, NULL};
  g_hash_table_insert(self->orders, (char *)name, order);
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

static Status describe_coordinate(const Reader *self, const char *name, Block *block) {
  REQUIRE(dataset_has(self->file, name), "%s has been edited: it lacks the coordinate '%s'",
          self->path, name);
  TRY(dataset_describe(self->file, name, block));
  REQUIRE(block->dimensions <= 1, "%s has been edited: '%s' is no longer a coordinate", self->path,
          name);
  return PERCEPT_OK;
}

/* `labels` ends with NULL. */
static Status read_labels(Reader *self, const char *name, const char *const *labels) {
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
  return add_order(self, name, indices, count, g_strv_length((char **)labels));
}

/* A piece at a time, since there may be many millions of rows. */
static Status counts_up(const Reader *self, Block block, bool *in_order) {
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

/* A `length` of 0 is whatever the numbers need, up to `most`. */
static Status read_numbers(Reader *self, const char *name, size_t length, size_t most) {
  Block block;
  TRY(describe_coordinate(self, name, &block));
  size_t count = block_count(&block), needed = 0;
  bool in_order = false;
  TRY(counts_up(self, block, &in_order));
  if (in_order && (length ? count == length : count <= most))
    return add_order(self, name, NULL, count, count);
  g_autofree int *numbers = NULL;
  TRY(dataset_read_all(self->file, name, VALUE_INT, &count, &numbers));
  for (size_t i = 0; i < count; i++) needed = MAX(needed, (size_t)MAX(numbers[i], 0) + 1);
  return add_order(self, name, numbers, count, length ? length : MIN(needed, most));
}

/* No row may be missing, so each number is below their count. */
static Status read_row_numbers(Reader *self, const char *axis) {
  Block block;
  TRY(describe_coordinate(self, axis, &block));
  const Status status = read_numbers(self, axis, block_count(&block), 0);
  REQUIRE(status != PERCEPT_BAD_INPUT,
          "%s has been edited: rows of '%s' were removed or renumbered", self->path, axis);
  return status;
}

static Status read_design(Reader *self) {
  const Study *study = self->study;
  for (int f = 0; f < study->factor_count; f++) {
    const int count = design_level_count(study, f);
    g_auto(GStrv) levels = g_new0(char *, count + 1);
    for (int level = 0; level < count; level++) levels[level] = design_level_text(study, f, level);
    TRY(read_labels(self, design_factor_name(study, f), (const char *const *)levels));
  }
  TRY(read_numbers(self, "run", design_runs(study), 0));
  return dataset_has(self->file, "detail_run")
             ? read_numbers(self, "detail_run", 0, design_runs(study))
             : PERCEPT_OK;
}

static const Order *order_of(const Reader *self, const char *dimension) {
  return g_hash_table_lookup(self->orders, dimension);
}

/* What was computed over all of an axis, such as accuracy, would not hold for a part of it. */
static Status read_axis(Reader *self, const Output *output, const char *axis) {
  if (order_of(self, axis)) return PERCEPT_OK;
  if (output->layout != RAGGED) {
    g_autofree const char **labels = bundle_texts(self->labels, axis, NULL);
    TRY(read_labels(self, axis, labels));
  } else if (dataset_has(self->file, axis)) {
    TRY(read_row_numbers(self, axis));
  } else {
    Block block;
    TRY(dataset_describe(self->file, output->name, &block));
    TRY(add_order(self, axis, NULL, block_count(&block), block_count(&block)));
  }
  const Order *order = order_of(self, axis);
  REQUIRE(order->length == order->stored_length,
          "%s has been edited: only %zu of its %zu values of '%s' are left", self->path,
          order->stored_length, order->length, axis);
  return PERCEPT_OK;
}

/* The whole variable, as percept lays it out. */
static Block proper_block(const Reader *self, const Output *output) {
  Block block = {.name = output->name,
                 .units = output->units,
                 .help = output->help,
                 .type = output->type,
                 .has_missing = true};
  const char *names[MAX_DIMENSIONS];
  int count = 0;
  for (int f = 0; output->layout != RAGGED && f < self->study->factor_count; f++)
    names[count++] = design_factor_name(self->study, f);
  if (output->layout != RAGGED) names[count++] = output->layout == PER_RUN ? "run" : "detail_run";
  for (int a = 0; a < 2 && output->axes[a]; a++) names[count++] = output->axes[a];
  for (block.dimensions = 0; block.dimensions < count; block.dimensions++) {
    const Order *order = order_of(self, names[block.dimensions]);
    block.extents[block.dimensions] =
        extent_whole(names[block.dimensions], order ? order->length : 0);
  }
  return block;
}

/* The file's step along each of percept's dimensions; 0 for one that selecting a single label
 * removed. */
static Status find_strides(Reader *self, const Block *proper, size_t *strides) {
  Block stored;
  TRY(dataset_describe(self->file, proper->name, &stored));
  memset(strides, 0, MAX_DIMENSIONS * sizeof *strides);
  size_t stride = 1;
  for (int s = stored.dimensions - 1; s >= 0; s--) {
    int d = 0;
    while (d < proper->dimensions && !g_str_equal(proper->extents[d].name, stored.extents[s].name))
      d++;
    const Order *order = order_of(self, stored.extents[s].name);
    REQUIRE(d < proper->dimensions && order && order->stored_length == stored.extents[s].length,
            "%s has been edited: '%s' has the dimension '%s'", self->path, proper->name,
            stored.extents[s].name);
    strides[d] = MAX(stride, 1);
    stride *= stored.extents[s].length;
    self->disturbed |= d != s;
  }
  for (int d = 0; d < proper->dimensions; d++) {
    const Order *order = order_of(self, proper->extents[d].name);
    REQUIRE(strides[d] || (order && order->stored_length == 1),
            "%s has been edited: '%s' lacks the dimension '%s'", self->path, proper->name,
            proper->extents[d].name);
  }
  self->disturbed |= stored.dimensions != proper->dimensions || stored.type != proper->type;
  return PERCEPT_OK;
}

static Status add_variable(Reader *self, Output output) {
  if (!dataset_has(self->file, output.name)) return PERCEPT_OK;
  for (int a = 0; a < 2 && output.axes[a]; a++) TRY(read_axis(self, &output, output.axes[a]));
  g_array_append_val(self->variables, output);
  const Block proper = proper_block(self, &output);
  size_t strides[MAX_DIMENSIONS];
  return find_strides(self, &proper, strides);
}

static Status survey(Reader *self) {
  TRY(read_design(self));
  g_autoptr(GArray) outputs = stored_outputs(self->study->model);
  for (guint i = 0; i < outputs->len; i++) {
    const Output output = g_array_index(outputs, Output, i);
    if (output.layout != PER_CELL) TRY(add_variable(self, output));
  }
  return PERCEPT_OK;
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

static void set_number(const Output *output, void *values, size_t index, double number) {
  const int missing = g_str_equal(output->name, FINISHED.name) ? 0 : MISSING_INT;
  const bool whole = fabs(number) <= INT_MAX;
  if (output->type == VALUE_DOUBLE) ((double *)values)[index] = number;
  if (output->type == VALUE_FLOAT) ((float *)values)[index] = (float)number;
  if (output->type == VALUE_INT) ((int *)values)[index] = whole ? (int)number : missing;
  if (output->type == VALUE_BYTE) ((uint8_t *)values)[index] = whole ? (uint8_t)(int)number : 0;
}

static Status copy_variable(Reader *self, const Output *output, Dataset *copy) {
  Block proper = proper_block(self, output);
  size_t strides[MAX_DIMENSIONS] = {0}, count = 0;
  Order orders[MAX_DIMENSIONS] = {0};
  TRY(find_strides(self, &proper, strides));
  for (int d = 0; d < proper.dimensions; d++) orders[d] = *order_of(self, proper.extents[d].name);
  const bool is_text = output->type == VALUE_TEXT;
  g_autofree void *stored = NULL;
  TRY(dataset_read_all(self->file, output->name, is_text ? VALUE_TEXT : VALUE_DOUBLE, &count,
                       &stored));
  const size_t total = block_count(&proper);
  g_autofree void *values = g_malloc_n(total + 1, value_bytes(output->type));
  for (size_t i = 0; i < total; i++) {
    const size_t from = stored_index(&proper, orders, strides, i);
    if (is_text)
      ((const char **)values)[i] = from < count ? ((const char **)stored)[from] : "";
    else
      set_number(output, values, i, from < count ? ((const double *)stored)[from] : NAN);
  }
  proper.data = values;
  return dataset_write(copy, &proper);
}

Status reorder_if_needed(const char *path, const Study *study, const Bundle *labels,
                         Dataset **dataset) {
  g_autoptr(GHashTable) orders =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, order_destroy);
  g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(Output));
  Reader self = {.path = path,
                 .study = study,
                 .labels = labels,
                 .file = *dataset,
                 .orders = orders,
                 .variables = variables};
  TRY(survey(&self));
  if (!self.disturbed) return PERCEPT_OK;
  g_autoptr(Dataset) copy = NULL;
  TRY(dataset_create(NULL, "results", &copy));
  const Order *detail = order_of(&self, "detail_run");
  TRY(coordinates_write_design(study, detail ? (int)detail->length : 0, copy));
  for (guint v = 0; v < variables->len; v++)
    TRY(copy_variable(&self, &g_array_index(variables, Output, v), copy));
  TRY(results_write_cell_outputs(study, labels, copy));
  dataset_destroy(*dataset);
  *dataset = g_steal_pointer(&copy);
  return PERCEPT_OK;
}
