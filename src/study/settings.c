#include "study/settings.h"

#include "base/text.h"
#include "study/design.h"
#include "tables/frame_files.h"
#include "tables/table.h"

const Key DESIGN_KEYS[] = {
    {"settings", KEY_PATH, "none", .words = "none", .fixed = true,
     .help =
         "A table with a column for each key and a row for each setting; it is crossed with vary."},
    {"samples", KEY_INTEGER, "100", 1, MAX_LEVELS, .fixed = true,
     .help = "How many settings to draw from the ranges and lists under sample; raising it keeps "
             "the earlier ones."},
    {0}};
enum { TABLE_KEY, SAMPLES_KEY };

/* R and pandas save row numbers without a name, and percept's own tables call them `setting`. */
#define OTHER_COLUMNS "- setting note notes remark remarks comment comments"

struct Settings {
  Value *given[2]; /* for each of the DESIGN_KEYS, or NULL */
  int key_count;
  GPtrArray **columns; /* for each key, or NULL */
  SampleAxis **axes;   /* likewise */
};

static Settings *settings_create(int key_count) {
  Settings *settings = g_new(Settings, 1);
  *settings = (Settings){.key_count = key_count,
                         .columns = g_new0(GPtrArray *, key_count),
                         .axes = g_new0(SampleAxis *, key_count)};
  return settings;
}

static Settings *settings_of(Study *study) {
  if (!study->settings) study->settings = settings_create(study->key_count);
  return study->settings;
}

static void clear_columns(Settings *settings) {
  for (int key = 0; key < settings->key_count; key++)
    g_clear_pointer(&settings->columns[key], g_ptr_array_unref);
}

void settings_destroy(Settings *settings) {
  if (!settings) return;
  value_destroy(settings->given[TABLE_KEY]);
  value_destroy(settings->given[SAMPLES_KEY]);
  clear_columns(settings);
  for (int key = 0; key < settings->key_count; key++) sample_axis_destroy(settings->axes[key]);
  g_free(settings->columns);
  g_free(settings->axes);
  g_free(settings);
}

static const Key *find_design_key(const char *name) {
  for (const Key *key = DESIGN_KEYS; key->name; key++)
    if (g_ascii_strcasecmp(key->name, name) == 0) return key;
  return NULL;
}

bool settings_take_key(const char *name) { return find_design_key(name); }

bool settings_name_a_table(const Study *study) {
  return study->settings && study->settings->given[TABLE_KEY];
}

Status settings_set(Study *study, const char *name, const char *text, Source source) {
  const Key *key = find_design_key(name);
  Value **given = &settings_of(study)->given[key - DESIGN_KEYS];
  REQUIRE(!*given || !source.origin, "%s is given twice", key->name);
  g_autoptr(Value) value = NULL;
  TRY(value_parse(key, text, source.folder, source.origin, &value));
  value_destroy(*given);
  *given = g_steal_pointer(&value);
  if (key == &DESIGN_KEYS[TABLE_KEY] && !source.origin) clear_columns(study->settings);
  return PERCEPT_OK;
}

static Status check_new(const Study *study, int key, bool present) {
  REQUIRE(!study_key(study, key)->fixed, "%s cannot be varied", study_key(study, key)->name);
  REQUIRE(!present, "%s is given twice", study_key(study, key)->name);
  return PERCEPT_OK;
}

static Status add_value(const Key *key, const char *text, Source source, GPtrArray *column) {
  REQUIRE(column->len < MAX_LEVELS, "more than the limit of %d settings", MAX_LEVELS);
  return study_add_level(column, key, text, source);
}

Status settings_add_column(Study *study, int key, const char *const *texts, Source source) {
  GPtrArray **columns = settings_of(study)->columns;
  TRY(check_new(study, key, columns[key]));
  columns[key] = study_new_levels();
  for (; *texts; texts++) TRY(add_value(study_key(study, key), *texts, source, columns[key]));
  REQUIRE(columns[key]->len, "%s has no settings", study_key(study, key)->name);
  for (int other = 0; other < study->key_count; other++)
    REQUIRE(!columns[other] || columns[other]->len == columns[key]->len,
            "%s has %u settings, but %s has %u", study_key(study, key)->name, columns[key]->len,
            study_key(study, other)->name, columns[other]->len);
  return PERCEPT_OK;
}

Status settings_add_axis(Study *study, int key, SampleAxis *axis) {
  g_autoptr(SampleAxis) owned = axis;
  TRY(check_new(study, key, settings_of(study)->axes[key]));
  study->settings->axes[key] = g_steal_pointer(&owned);
  return PERCEPT_OK;
}

/* An empty cell leaves the key as the study has it. */
static Status read_column(const Study *study, const Table *table, int column, GPtrArray **columns) {
  int key = 0;
  g_autofree char *name = g_strdelimit(g_strdup(table->header[column]), " ", '_');
  TRY_AT(study_find_key(study, name, &key), "%s: in the header, ", table->path);
  TRY_AT(check_new(study, key, columns[key]), "%s: in the header, ", table->path);
  const KeyType type = study_key(study, key)->type;
  g_autofree char *folder = folder_of_paths_in(table->path);
  g_autofree double *numbers = NULL;
  if ((type == KEY_INTEGER || type == KEY_REAL) &&
      table_numbers(table, column, &numbers) != PERCEPT_OK)
    g_clear_pointer(&numbers, g_free); /* it has words, such as auto: each cell is read by itself */
  columns[key] = study_new_levels();
  for (int row = 0; row < table->rows; row++) {
    const char *cell = table_cell(table, row, column);
    g_autofree char *origin = g_strdup_printf("%s:%d", table->path, table_line(table, row));
    /* 5% could mean 5 or 0.05, and a count of 20.000 need not be 20: they are left to be refused.
     */
    const bool plain = numbers && table_is_number(cell) && !strchr(cell, '%') &&
                       (type == KEY_REAL || numbers[row] >= 1000);
    g_autofree char *number = plain ? text_from_number(numbers[row]) : NULL;
    const Value *fixed = study_level(study, key, 0);
    if (!cell[0] || table_cell_is_na(table, row, column))
      TRY(add_value(fixed->key, fixed->text, (Source){origin, fixed->folder}, columns[key]));
    else
      TRY_AT(add_value(fixed->key, number ? number : cell, (Source){origin, folder}, columns[key]),
             "%s: ", origin);
  }
  return PERCEPT_OK;
}

static Status read_table(Study *study, const Value *value, GPtrArray **columns) {
  char *path = value_path(value, value->text);
  g_ptr_array_add(study->paths, path);
  g_autofree char *text = NULL;
  g_autoptr(Table) table = NULL;
  const Parameters parameters = design_parameters(study, 0);
  TRY(text_read_as(path, parameter_encoding(&parameters), &text));
  TRY(table_parse(path, text, HEADER_ALWAYS, &table));
  int read = 0;
  for (int c = 0; c < table->columns; c++) {
    if (table_is_named(table, c, OTHER_COLUMNS)) continue;
    TRY(read_column(study, table, c, columns));
    read++;
  }
  REQUIRE(read, "%s: the header names no key", path);
  return PERCEPT_OK;
}

static Status find_columns(const Settings *settings, Study *study, Settings *found) {
  const Value *table = settings->given[TABLE_KEY], *samples = settings->given[SAMPLES_KEY];
  bool sampled = false, written = false;
  for (int key = 0; key < study->key_count; key++) {
    sampled |= settings->axes[key] != NULL;
    written |= settings->columns[key] != NULL;
  }
  const bool tabled = table && !g_str_equal(table->text, "none");
  REQUIRE(sampled + written + tabled <= 1,
          "a study has either settings or a sample, and only once");
  if (samples && !sampled)
    return value_blame(samples, BAD_INPUT("there is no 'sample' that lists the keys to draw"));
  if (tabled) return value_blame(table, read_table(study, table, found->columns));
  const char *asked = samples ? samples->text : DESIGN_KEYS[SAMPLES_KEY].fallback;
  const int count = (int)g_ascii_strtoll(asked, NULL, 10);
  if (sampled)
    return sample_draw((const SampleAxis *const *)settings->axes, study->key_count, count,
                       found->columns);
  for (int key = 0; key < study->key_count; key++)
    if (settings->columns[key]) found->columns[key] = g_ptr_array_ref(settings->columns[key]);
  return PERCEPT_OK;
}

/* Makes the columns a factor. A key that --set or --vary has given keeps that. */
static Status install(Study *study, GPtrArray *const *columns) {
  for (int key = 0; key < study->key_count; key++) {
    if (!columns[key] || study->keys[key].overridden) continue;
    if (study_varies(study, key))
      return value_blame(study_level(study, key, 0),
                         BAD_INPUT("it is under 'vary', but the settings give it too"));
    study_replace_levels(study, key, columns[key]);
    study->keys[key].in_settings = true;
    study->keys[key].stated = true;
    study->setting_count = (int)columns[key]->len;
  }
  if (!study->setting_count) return PERCEPT_OK;
  memmove(study->factors + 1, study->factors, study->factor_count * sizeof(int));
  study->factors[0] = SETTING_FACTOR;
  study->factor_count++;
  study_find_strides(study);
  return PERCEPT_OK;
}

/* Adds a setting to those `seen`, and tells whether it was among them. */
static bool is_repeat(const Study *study, GPtrArray *const *columns, bool without_overridden,
                      guint setting, TextIndex *seen) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int key = 0; key < study->key_count; key++) {
    if (!columns[key] || (without_overridden && study->keys[key].overridden)) continue;
    g_string_append_printf(text, "%s\n", ((const Value *)columns[key]->pdata[setting])->text);
  }
  const int known = text_index_count(seen);
  return text_index_add(seen, text->str) < known;
}

/* A row that is written twice is a slip. Rows that only --set has made equal are run once. */
static Status keep_distinct(const Study *study, GPtrArray *const *columns, GPtrArray **kept) {
  const GPtrArray *first = NULL;
  for (int key = 0; key < study->key_count; key++) {
    if (!first) first = columns[key];
    if (columns[key]) kept[key] = study_new_levels();
  }
  g_autoptr(TextIndex) rows = text_index_create();
  g_autoptr(TextIndex) distinct = text_index_create();
  for (guint setting = 0; first && setting < first->len; setting++) {
    REQUIRE(!is_repeat(study, columns, false, setting, rows),
            "%s: setting %u repeats an earlier one", ((const Value *)first->pdata[setting])->origin,
            setting);
    if (is_repeat(study, columns, true, setting, distinct)) continue;
    for (int key = 0; key < study->key_count; key++)
      if (columns[key]) g_ptr_array_add(kept[key], value_ref(columns[key]->pdata[setting]));
  }
  return PERCEPT_OK;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_destroy)

static Status install_settings(const Study *study, Study *resolved) {
  g_autoptr(Settings) found = settings_create(study->key_count);
  TRY(find_columns(study->settings, resolved, found));
  g_autoptr(Settings) distinct = settings_create(study->key_count);
  TRY(keep_distinct(study, found->columns, distinct->columns));
  return install(resolved, distinct->columns);
}

Status study_resolve(const Study *study, Study **resolved) {
  *resolved = study_copy(study);
  if (study->settings) TRY(install_settings(study, *resolved));
  TRY(study_imply_defaults(*resolved));
  return design_check(*resolved);
}
