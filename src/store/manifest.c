#include "store/manifest.h"

#include "base/files.h"
#include "base/text_index.h"
#include "store/arrangement.h"
#include "study/adopt.h"

static const char *const ATTRIBUTES[] = {
    "model", "revision",   "study", "cell_numbers",  "input_checksums",
    "notes", "kernel_set", "shard", MANIFEST_STATED, NULL};

static const struct {
  const char *name, *dimension, *help;
  ValueType type;
} VECTORS[] = {
    {"trial_table", "trial_table", "a value of the key trials", VALUE_TEXT},
    {"trial_table_columns", "trial_table", "columns that are carried along", VALUE_INT},
    {"trial_table_rows", "trial_table", "trials", VALUE_INT},
    {"trial_cell", "trial_cell", "each table's header and then its rows, end to end", VALUE_TEXT}};

Bundle *manifest_create(const Study *study, const Assets *assets, const char *kernel_set,
                        const char *shard) {
  g_autofree char *yaml = study_format(study);
  g_autofree char *checksums = assets_checksums(assets);
  g_autofree char *revision = g_strdup_printf("%d", MAX(1, study->model->revision));
  g_autofree char *stated = study_stated_keys(study);
  Bundle *manifest = bundle_create();
  bundle_add_text(manifest, "model", study->model->name);
  bundle_add_text(manifest, "revision", revision);
  bundle_add_text(manifest, "study", yaml);
  bundle_add_text(manifest, MANIFEST_STATED, stated);
  bundle_add_text(manifest, "input_checksums", checksums);
  bundle_add_text(manifest, "notes", assets_notes(assets));
  bundle_add_text(manifest, "kernel_set", kernel_set);
  bundle_add_text(manifest, "shard", shard);
  bundle_add_all(manifest, assets_tables(assets));
  return manifest;
}

Status manifest_load(const Journal *journal, const char *path, Bundle **manifest) {
  REQUIRE(journal_has(journal, MANIFEST_ENTRY),
          "%s is damaged or is not a journal: it does not say which study it holds", path);
  TRY(journal_load(journal, MANIFEST_ENTRY, manifest));
  REQUIRE(bundle_int(*manifest, "format_version") <= FORMAT_VERSION,
          "%s was written in a newer format; it needs a newer percept", path);
  return PERCEPT_OK;
}

/* Adds one of the VECTORS, in the order that it was written. */
static Status read_vector(Arrangement *file, size_t v, Bundle *manifest) {
  const char *dimension = VECTORS[v].dimension;
  const ValueType type = VECTORS[v].type;
  g_autofree char *data = NULL;
  g_autofree char *numbering = numbering_name(dimension);
  size_t count = 0;
  TRY(dataset_read_all(file->file, VECTORS[v].name, type, &count, &data));
  if (dataset_has(file->file, numbering)) TRY(arrangement_read_numbering(file, dimension, count));
  const Order *order = arrangement_order(file, dimension);
  const int *places = order ? order->places : NULL;
  if (!places) bundle_add_values(manifest, VECTORS[v].name, type, data, count);
  for (size_t i = 0; places && i < count; i++)
    bundle_add_values(manifest, VECTORS[v].name, type, data + places[i] * value_bytes(type), 1);
  return PERCEPT_OK;
}

Status manifest_read(const char *path, Dataset *dataset, Bundle **manifest) {
  *manifest = bundle_create();
  TRY(dataset_read_attributes(dataset, ATTRIBUTES, *manifest));
  for (size_t v = 0; v < G_N_ELEMENTS(VECTORS); v++) {
    g_auto(Arrangement) file = arrangement_of(path, dataset);
    if (dataset_has(dataset, VECTORS[v].name)) TRY(read_vector(&file, v, *manifest));
  }
  return PERCEPT_OK;
}

Status manifest_write(const Bundle *manifest, Dataset *dataset) {
  for (const char *const *name = ATTRIBUTES; *name; name++)
    TRY(dataset_set_attribute(dataset, NULL, *name, bundle_text(manifest, *name)));
  for (size_t v = 0; v < G_N_ELEMENTS(VECTORS); v++) {
    const size_t count = bundle_count_values(manifest, VECTORS[v].name, VECTORS[v].type);
    const Block block = block_vector(VECTORS[v].name, VECTORS[v].dimension, count, VECTORS[v].type,
                                     NULL, VECTORS[v].help);
    if (!count) continue;
    TRY(dataset_write_from(dataset, block, manifest));
    TRY(numbering_write(block.extents[0], dataset));
  }
  return PERCEPT_OK;
}

Status manifest_study(const Bundle *manifest, const char *path, const Model *const *models,
                      Study **study) {
  g_autofree char *name = g_strdup_printf("the study in %s", path);
  return study_restore(bundle_text(manifest, "study"), name, models, study);
}

int *manifest_cell_numbers(const Bundle *manifest, int cells) {
  int *numbers = g_new(int, cells);
  char *at = (char *)bundle_text(manifest, "cell_numbers");
  const bool listed = at[0];
  for (int cell = 0; cell < cells; cell++) {
    const gint64 number = listed ? g_ascii_strtoll(at, &at, 10) : cell;
    numbers[cell] = (int)CLAMP(number, 0, MAX_CELLS);
  }
  return numbers;
}

void manifest_set_cell_numbers(Bundle *manifest, const int *numbers, int cells) {
  g_autoptr(GString) text = g_string_new(NULL);
  bool in_order = true;
  for (int cell = 0; cell < cells; cell++) {
    g_string_append_printf(text, cell ? " %d" : "%d", numbers[cell]);
    in_order &= numbers[cell] == cell;
  }
  bundle_set_text(manifest, "cell_numbers", in_order ? "" : text->str);
}

int manifest_revision(const Bundle *manifest) {
  return (int)CLAMP(g_ascii_strtoll(bundle_text(manifest, "revision"), NULL, 10), 1, INT_MAX);
}

/* A release may find rows in a file that an earlier one dropped, which renumbers the trials. */
static Status check_trial_counts(const Bundle *earlier, const Bundle *now) {
  size_t count = 0;
  g_autofree const char **tables = bundle_texts(earlier, "trial_table", &count);
  g_autofree const char **present = bundle_texts(now, "trial_table", NULL);
  g_autoptr(TextIndex) places = text_index_of(present);
  const int *before = bundle_get(earlier, "trial_table_rows", NULL);
  const int *rows = bundle_get(now, "trial_table_rows", NULL);
  for (size_t t = 0; t < MIN(count, bundle_count(earlier, "trial_table_rows", sizeof(int))); t++) {
    const size_t place = text_index_find(places, tables[t]);
    REQUIRE(place >= bundle_count(now, "trial_table_rows", sizeof(int)) || rows[place] == before[t],
            "%s was read as %d trials, and is now read as %d", tables[t], before[t], rows[place]);
  }
  return PERCEPT_OK;
}

char *manifest_find_other_input(const char *checksums, const char *known, bool under_any_name) {
  g_auto(GStrv) known_lines = g_strsplit(known, "\n", -1);
  for (char **line = known_lines; under_any_name && *line; line++)
    (*line)[strcspn(*line, " ")] = '\0';
  g_autoptr(TextIndex) index = text_index_of((const char *const *)known_lines);
  g_auto(GStrv) lines = g_strsplit(checksums, "\n", -1);
  for (char **line = lines; *line; line++) {
    char *gap = strstr(*line, "  ");
    if (gap && under_any_name) *gap = '\0';
    if (gap && text_index_find(index, *line) < 0) return g_strdup(gap + 2);
  }
  return NULL;
}

Status manifest_check_inputs(const Bundle *earlier, const Bundle *now) {
  g_autofree char *changed = manifest_find_other_input(bundle_text(earlier, "input_checksums"),
                                                       bundle_text(now, "input_checksums"), false);
  REQUIRE(!changed, "the input %s has changed", changed);
  return check_trial_counts(earlier, now);
}

char *journal_path_of(const char *output) {
  g_autofree char *beside_name = g_strconcat(output, ".journal", NULL);
  g_autofree char *target = path_follow(output);
  /* Release 1.0.0 kept the journal beside a link, not beside its target. */
  if (!g_str_equal(target, output) && path_exists(beside_name))
    return g_steal_pointer(&beside_name);
  return g_strconcat(target, ".journal", NULL);
}
