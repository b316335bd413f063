#include "store/model_order.h"

#include "base/text.h"
#include "store/arrangement.h"
#include "store/section.h"

/* A global attribute, such as "word=300 unit=1024". */
#define SIZES "dimension_sizes"
enum { LONGEST_DIMENSION = 1 << 28 };

Status model_order_write(Dataset *file) {
  g_auto(GStrv) variables = NULL;
  g_autoptr(GString) sizes = g_string_new(NULL);
  g_autoptr(GString) numberings = g_string_new(NULL);
  TRY(dataset_list_variables(file, &variables));
  for (char **name = variables; *name; name++) {
    Block block;
    TRY(dataset_describe(file, *name, &block));
    /* Bytes are a text, which nobody sorts, and their numbers would be four times as large. */
    for (int d = 0; block.type != VALUE_BYTE && d < block.dimensions; d++) {
      const Extent extent = block.extents[d];
      g_autofree char *size = g_strdup_printf("%s=%zu", extent.name, extent.length);
      if (text_listed(sizes->str, size)) continue;
      g_string_append_printf(sizes, "%s%s", sizes->len ? " " : "", size);
      g_autofree char *numbering = numbering_name(extent.name);
      g_string_append_printf(numberings, "%s ", numbering);
      TRY(numbering_write(extent, file));
    }
  }
  /* xarray then leaves them out of arithmetic on the whole model. */
  TRY(dataset_set_attribute(file, NULL, "coordinates", numberings->str));
  return dataset_set_attribute(file, NULL, SIZES, sizes->str);
}

/* Of the dimensions that the study labels, such as the letters. */
static Status read_study_labels(Arrangement *file, const Study *study) {
  g_autoptr(Bundle) labels = study_axis_labels(study);
  for (int i = 0; bundle_name(labels, i); i++) {
    const char *axis = bundle_name(labels, i);
    if (!dataset_has(file->file, axis)) continue;
    g_autofree const char **texts = bundle_texts(labels, axis, NULL);
    TRY(arrangement_read_labels(file, axis, texts));
    TRY(arrangement_require_whole(file, axis));
  }
  return PERCEPT_OK;
}

static Status read_numberings(Arrangement *file) {
  g_autofree char *text = NULL;
  TRY(dataset_read_attribute(file->file, SIZES, &text));
  g_auto(GStrv) words = g_strsplit_set(text, " =", -1);
  for (char **word = words; word[0] && word[1]; word += 2) {
    g_autofree char *numbering = numbering_name(word[0]);
    guint64 length = 0;
    if (arrangement_order(file, word[0]) || !dataset_has(file->file, numbering)) continue;
    REQUIRE(g_ascii_string_to_unsigned(word[1], 10, 0, LONGEST_DIMENSION, &length, NULL),
            "%s has been edited: its attribute " SIZES " cannot be read", file->path);
    TRY(arrangement_read_numbering(file, word[0], length));
  }
  return PERCEPT_OK;
}

static Status read_sorted_labels(Arrangement *file, const char *axis) {
  g_autofree const char **labels = NULL;
  size_t count = 0;
  TRY(dataset_read_all(file->file, axis, VALUE_TEXT, &count, &labels));
  qsort(labels, count, sizeof *labels, text_compare);
  return arrangement_read_labels(file, axis, labels);
}

/* Labels may repeat, as homographs do, so an order that has changed cannot always be undone. */
static Status check_listed_labels(const Arrangement *file, const SavedAxis *axis) {
  g_autofree const char **labels = NULL;
  g_autofree const char **listed = NULL;
  g_autofree int *indices = NULL;
  size_t count = 0, entries = 0, confirmed_count = 0;
  TRY(dataset_read_all(file->file, axis->name, VALUE_TEXT, &count, &labels));
  TRY(dataset_read_all(file->file, axis->listed_labels, VALUE_TEXT, &entries, &listed));
  TRY(dataset_read_all(file->file, axis->listed_indices, VALUE_INT, &entries, &indices));
  g_autofree bool *confirmed = g_new0(bool, count + 1);
  bool in_range = true;
  for (size_t e = 0; e < entries && in_range; e++) {
    const size_t index = indices[e];
    in_range = index < count;
    if (!in_range || confirmed[index] || !g_str_equal(labels[index], listed[e])) continue;
    confirmed[index] = true;
    confirmed_count++;
  }
  REQUIRE(
      in_range && confirmed_count == count,
      "%s has been edited: its values of '%s' were sorted or selected, and no longer agree with "
      "'%s'; use the model as it was saved",
      file->path, axis->name, axis->listed_indices);
  return PERCEPT_OK;
}

/* For the dimensions that have no numbering. */
static Status read_declared_axes(Arrangement *file, const SavedAxis *axes) {
  for (const SavedAxis *axis = axes; axis && axis->name; axis++) {
    if (arrangement_order(file, axis->name)) continue;
    if (axis->sorted) TRY(read_sorted_labels(file, axis->name));
    if (axis->listed_labels) TRY(check_listed_labels(file, axis));
  }
  return PERCEPT_OK;
}

/* The variable with its dimensions in the declared order, if they are all declared. */
static Block untransposed(Block stored, const SavedAxis *axes) {
  Block proper = stored;
  int found = 0;
  for (const SavedAxis *axis = axes; axis && axis->name; axis++)
    for (int d = 0; d < stored.dimensions; d++)
      if (g_str_equal(stored.extents[d].name, axis->name))
        proper.extents[found++] = stored.extents[d];
  return found == stored.dimensions ? proper : stored;
}

static Status add_variable(Arrangement *file, const char *name, const SavedAxis *axes,
                           GArray *blocks) {
  Block block;
  TRY(dataset_describe(file->file, name, &block));
  for (int d = 0; d < block.dimensions; d++) {
    const Extent extent = block.extents[d];
    if (!arrangement_order(file, extent.name))
      TRY(arrangement_add(file, extent.name, NULL, extent.length, extent.length));
  }
  block = untransposed(block, axes);
  block.help = name;
  g_array_append_val(blocks, block);
  return arrangement_check(file, &block);
}

static Status copy_attributes(const Dataset *file, Dataset *copy) {
  g_auto(GStrv) names = NULL;
  TRY(dataset_list_attributes(file, &names));
  for (char **name = names; *name; name++) {
    g_autofree char *text = NULL;
    TRY(dataset_read_attribute(file, *name, &text));
    if (text[0]) TRY(dataset_set_attribute(copy, NULL, *name, text));
  }
  return PERCEPT_OK;
}

Status model_order_restore(SavedModel *saved) {
  const SavedAxis *axes = saved->study->model->saved_axes;
  g_auto(Arrangement) file = arrangement_of(saved->path, saved->file);
  TRY(read_study_labels(&file, saved->study));
  TRY(read_numberings(&file));
  TRY(read_declared_axes(&file, axes));
  g_auto(GStrv) variables = NULL;
  g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
  TRY(dataset_list_variables(saved->file, &variables));
  for (char **name = variables; *name; name++) TRY(add_variable(&file, *name, axes, blocks));
  if (!file.disturbed) return PERCEPT_OK;
  g_autoptr(Dataset) copy = NULL;
  TRY(dataset_create(NULL, "model", &copy));
  dataset_rename(copy, saved->path);
  TRY(copy_attributes(saved->file, copy));
  for (guint b = 0; b < blocks->len; b++)
    TRY(arrangement_copy(&file, g_array_index(blocks, Block, b), copy));
  dataset_destroy(saved->file);
  saved->file = g_steal_pointer(&copy);
  return PERCEPT_OK;
}
