#include "study/study.h"

#include <math.h>

#include "base/text.h"
#include "study/design.h"
#include "study/settings.h"

const Key COMMON_KEYS[] = {{"runs", KEY_INTEGER, "1", 1, MAX_RUNS,
                            .help = "Independent networks in each cell.", .fixed = true},
                           {"seed", KEY_INTEGER, "1", 0, 999999999999999,
                            .help = "With the run number, decides every random draw."},
                           {0}};

GPtrArray *study_new_levels(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)value_destroy);
}

Status study_add_level(GPtrArray *levels, const Key *key, const char *text, Source source) {
  g_autoptr(Value) value = NULL;
  TRY(value_parse(key, text, source.folder, source.origin, &value));
  g_ptr_array_add(levels, g_steal_pointer(&value));
  return PERCEPT_OK;
}

static void add_keys(Study *study, const Key *keys) {
  for (const Key *key = keys; key->name; key++) {
    const StudyKey added = {.key = key, .levels = study_new_levels(), .stride = 1};
    if (study_add_level(added.levels, key, key->fallback, (Source){0}) != PERCEPT_OK)
      g_error("the key '%s' is badly declared", key->name);
    study->keys = g_renew(StudyKey, study->keys, study->key_count + 1);
    study->keys[study->key_count++] = added;
  }
}

Study *study_create(const Model *model) {
  Study *study = g_new0(Study, 1);
  study->model = model;
  study->paths = g_ptr_array_new_with_free_func(g_free);
  add_keys(study, COMMON_KEYS);
  for (const Key *const *table = model->keys; *table; table++) add_keys(study, *table);
  return study;
}

static void *copy_text(const void *text, void *unused G_GNUC_UNUSED) { return g_strdup(text); }

Study *study_copy(const Study *study) {
  Study *copy = g_memdup2(study, sizeof *study);
  copy->keys = g_memdup2(study->keys, study->key_count * sizeof *study->keys);
  for (int key = 0; key < study->key_count; key++) g_ptr_array_ref(study->keys[key].levels);
  copy->settings = NULL;
  copy->paths = g_ptr_array_copy(study->paths, copy_text, NULL);
  return copy;
}

void study_destroy(Study *study) {
  if (!study) return;
  for (int key = 0; key < study->key_count; key++) g_ptr_array_unref(study->keys[key].levels);
  settings_destroy(study->settings);
  g_ptr_array_unref(study->paths);
  g_free(study->keys);
  g_free(study);
}

Status study_find_key(const Study *study, const char *name, int *key) {
  for (*key = 0; *key < study->key_count; ++*key)
    if (g_ascii_strcasecmp(study_key(study, *key)->name, name) == 0) return PERCEPT_OK;
  REQUIRE(g_ascii_strcasecmp(name, "model"), "the model is chosen once, in the study file");
  REQUIRE(!text_listed("vary settings sample samples", name),
          "%s describes the whole design, and cannot be given here", name);
  g_autoptr(GStrvBuilder) known = g_strv_builder_new();
  g_strv_builder_add_many(known, "vary", "settings", "sample", "samples", NULL);
  for (int k = 0; k < study->key_count; k++) g_strv_builder_add(known, study_key(study, k)->name);
  g_auto(GStrv) names = g_strv_builder_end(known);
  const char *nearest = text_nearest(name, (const char *const *)names);
  REQUIRE(!nearest, "unknown key '%s'; did you mean '%s'?", name, nearest);
  return BAD_INPUT("unknown key '%s'; `percept help %s` lists the keys", name, study->model->name);
}

static int factor_position(const Study *study, int key) {
  int position = 0;
  while (position < study->factor_count && study->factors[position] != key) position++;
  return position;
}

bool study_varies(const Study *study, int key) {
  return study->keys[key].in_settings || factor_position(study, key) < study->factor_count;
}

void study_replace_levels(Study *study, int key, GPtrArray *levels) {
  g_ptr_array_ref(levels);
  g_ptr_array_unref(study->keys[key].levels);
  study->keys[key].levels = levels;
}

void study_find_strides(Study *study) {
  int64_t stride = 1;
  for (int f = study->factor_count - 1; f >= 0 && study->factors[f] != SETTING_FACTOR; f--) {
    study->keys[study->factors[f]].stride = (int)stride;
    stride = MIN(stride * study_level_count(study, study->factors[f]), INT_MAX);
  }
  for (int key = 0; key < study->key_count; key++)
    if (study->keys[key].in_settings) study->keys[key].stride = (int)stride;
}

static Status state_levels(Study *study, int key, const char *const *texts, Source source) {
  g_autoptr(GPtrArray) levels = study_new_levels();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (; *texts; texts++) {
    TRY(study_add_level(levels, study_key(study, key), *texts, source));
    const Value *value = levels->pdata[levels->len - 1];
    REQUIRE(g_hash_table_add(seen, value->text), "%s lists '%s' twice", value->key->name, *texts);
    REQUIRE(levels->len <= MAX_LEVELS, "%s has more than the limit of %d levels", value->key->name,
            MAX_LEVELS);
  }
  REQUIRE(levels->len, "%s has no levels", study_key(study, key)->name);
  study_replace_levels(study, key, levels);
  study->keys[key].stated = true;
  study->keys[key].overridden = !source.origin;
  return PERCEPT_OK;
}

bool study_any_level(const Study *study, const char *names, bool (*counts)(const Value *)) {
  for (int key = 0; key < study->key_count; key++) {
    if (!text_listed(names, study_key(study, key)->name)) continue;
    for (int level = 0; level < study_level_count(study, key); level++)
      if (counts(study_level(study, key, level))) return true;
  }
  return false;
}

static bool is_not_none(const Value *value) { return !g_str_equal(value->text, "none"); }

Status study_imply_defaults(Study *study) {
  const Parameters first = design_parameters(study, 0);
  for (int index = 0; index < study->key_count; index++) {
    const Key *key = study_key(study, index);
    if (study->keys[index].stated) continue;
    g_autofree char *found = key->found ? key->found(&first) : NULL;
    const bool implied = key->implied && study_any_level(study, key->implied_by, is_not_none);
    const char *text = implied ? key->implied : found;
    if (!text) continue;
    g_autoptr(GPtrArray) levels = study_new_levels();
    TRY(study_add_level(levels, key, text, (Source){0}));
    study_replace_levels(study, index, levels);
  }
  return PERCEPT_OK;
}

Status study_set(Study *study, const char *name, const char *text, Source source) {
  if (settings_take_key(name)) return settings_set(study, name, text, source);
  int key = 0;
  TRY(study_find_key(study, name, &key));
  TRY(state_levels(study, key, (const char *[]){text, NULL}, source));
  const int position = factor_position(study, key);
  if (position < study->factor_count) study->factor_count--;
  for (int f = position; f < study->factor_count; f++) study->factors[f] = study->factors[f + 1];
  study_find_strides(study);
  return PERCEPT_OK;
}

Status study_vary(Study *study, const char *name, const char *const *texts, Source source) {
  int key = 0;
  TRY(study_find_key(study, name, &key));
  REQUIRE(!study_key(study, key)->fixed, "%s cannot be varied", name);
  const int position = factor_position(study, key);
  REQUIRE(position < MAX_FACTORS, "more than the limit of %d factors", MAX_FACTORS);
  TRY(state_levels(study, key, texts, source));
  study->factors[position] = key;
  study->factor_count = MAX(study->factor_count, position + 1);
  study_find_strides(study);
  return PERCEPT_OK;
}

static void append_value(GString *yaml, const Value *value) {
  g_autoptr(GString) quoted = g_string_new(value->text);
  g_string_replace(quoted, "'", "''", 0);
  g_string_append_printf(yaml, isnan(value->number) ? "'%s'" : "%s", quoted->str);
}

static void append_levels(GString *yaml, const Study *study, int key) {
  const GPtrArray *levels = study->keys[key].levels;
  g_string_append_printf(yaml, "  %s: [", study_key(study, key)->name);
  for (guint level = 0; level < levels->len; level++) {
    append_value(yaml, levels->pdata[level]);
    g_string_append(yaml, level + 1 < levels->len ? ", " : "]\n");
  }
}

char *study_format(const Study *study) {
  GString *yaml = g_string_new(NULL);
  g_string_printf(yaml, "model: %s\n", study->model->name);
  for (int key = 0; key < study->key_count; key++) {
    if (study_varies(study, key)) continue;
    g_string_append_printf(yaml, "%s: ", study_key(study, key)->name);
    append_value(yaml, study_level(study, key, 0));
    g_string_append_c(yaml, '\n');
  }
  if (study->setting_count) g_string_append(yaml, "settings:\n");
  for (int key = 0; key < study->key_count; key++)
    if (study->keys[key].in_settings) append_levels(yaml, study, key);
  const int first = study->setting_count > 0;
  if (study->factor_count > first) g_string_append(yaml, "vary:\n");
  for (int f = first; f < study->factor_count; f++) append_levels(yaml, study, study->factors[f]);
  return g_string_free(yaml, FALSE);
}

bool study_equal(const Study *one, const Study *other) {
  g_autofree char *first = study_format(one);
  g_autofree char *second = study_format(other);
  return g_str_equal(first, second);
}
