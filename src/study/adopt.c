#include "study/adopt.h"

#include "base/text.h"
#include "study/design.h"

static void adopt_default(Study *study, const Study *stored, int key, GPtrArray *remarks) {
  const char *text = study_level(stored, key, 0)->text;
  if (g_str_equal(text, study_level(study, key, 0)->text)) return;
  study_replace_levels(study, key, stored->keys[key].levels);
  if (remarks)
    g_ptr_array_add(remarks, g_strdup_printf("'%s: %s', the default then, which stays",
                                             study_key(study, key)->name, text));
}

/* The paths that a key has in `one` but not in `other`, by their file names. A name that several of
   them share has NULL. */
static GHashTable *paths_only_in(const Study *one, const Study *other, int key) {
  const char *words = study_key(one, key)->words;
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (int level = 0; level < study_level_count(other, key); level++)
    g_hash_table_add(seen, study_level(other, key, level)->text);
  GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int level = 0; level < study_level_count(one, key); level++) {
    char *path = study_level(one, key, level)->text;
    if (!g_hash_table_add(seen, path) || (words && text_listed(words, path))) continue;
    char *name = g_path_get_basename(path);
    g_hash_table_insert(paths, name, g_hash_table_contains(paths, name) ? NULL : path);
  }
  return paths;
}

static void adopt_paths(Study *study, const Study *stored, int key, GPtrArray *remarks) {
  g_autoptr(GHashTable) old_paths = paths_only_in(stored, study, key);
  g_autoptr(GHashTable) new_paths = paths_only_in(study, stored, key);
  if (!g_hash_table_size(old_paths)) return;
  g_autoptr(GPtrArray) levels = study_new_levels();
  for (int level = 0; level < study_level_count(study, key); level++) {
    const Value *value = study_level(study, key, level);
    g_autofree char *name = g_path_get_basename(value->text);
    const char *was = g_hash_table_lookup(old_paths, name);
    Value *moved = NULL;
    if (was && !g_strcmp0(g_hash_table_lookup(new_paths, name), value->text))
      (void)value_parse(value->key, was, NULL, value->origin, &moved); /* it was parsed before */
    g_ptr_array_add(levels, moved ? moved : value_ref(value));
    if (!moved) continue;
    moved->moved_to = value_path(value, value->text);
    g_autofree char *remark = g_strdup_printf("'%s: %s', which is now read from %s",
                                              value->key->name, was, moved->moved_to);
    if (remarks && !g_ptr_array_find_with_equal_func(remarks, remark, g_str_equal, NULL))
      g_ptr_array_add(remarks, g_steal_pointer(&remark));
  }
  study_replace_levels(study, key, levels);
}

void study_adopt(Study *study, const Study *stored, GPtrArray *remarks) {
  for (int key = 0; study->model == stored->model && key < study->key_count; key++) {
    if (!study->keys[key].stated && !stored->keys[key].stated)
      adopt_default(study, stored, key, remarks);
    else if (study_key(study, key)->type == KEY_PATH)
      adopt_paths(study, stored, key, remarks);
  }
}

bool study_carries_on(const Study *study, const Study *stored) {
  g_autoptr(Study) trial = study_copy(study);
  g_autofree int *cells = NULL;
  study_adopt(trial, stored, NULL);
  return design_embed(stored, trial, &cells) == PERCEPT_OK;
}

char *study_stated_keys(const Study *study) {
  GString *names = g_string_new("model");
  for (int key = 0; key < study->key_count; key++)
    if (study->keys[key].stated) g_string_append_printf(names, " %s", study_key(study, key)->name);
  return g_string_free(names, FALSE);
}

static bool was_default(const Value *value, bool begun_in_1_0) {
  const Key *key = value->key;
  const char *text = key->default_in_1_1 ? key->default_in_1_1 : key->fallback;
  if (begun_in_1_0 && key->earlier) text = key->earlier;
  if (begun_in_1_0 && key->default_in_1_0) text = key->default_in_1_0;
  g_autoptr(Value) parsed = NULL;
  return value_parse(key, text, NULL, NULL, &parsed) == PERCEPT_OK &&
         g_str_equal(parsed->text, value->text);
}

char *study_infer_stated_keys(const Study *study, bool begun_in_1_0) {
  g_autoptr(Study) marked = study_copy(study);
  for (int key = 0; key < study->key_count; key++)
    marked->keys[key].stated &= !was_default(study_level(study, key, 0), begun_in_1_0);
  return study_stated_keys(marked);
}

void study_mark_stated_keys(Study *study, const char *names) {
  for (int key = 0; key < study->key_count; key++)
    study->keys[key].stated =
        study_varies(study, key) || text_listed(names, study_key(study, key)->name);
}
