#include "cohort/words/dictionary.h"

#include "base/text.h"

struct Dictionary {
  char *lines;
  GHashTable *pronunciations; /* folded spelling -> GPtrArray of texts within the lines */
};

Dictionary *dictionary_create(char *lines) {
  Dictionary *self = g_new(Dictionary, 1);
  self->lines = lines;
  self->pronunciations =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  for (Lines in = lines_of(lines); lines_next(&in);) {
    g_autofree char *folded = text_fold(strsep(&in.line, "\t"));
    if (!in.line) continue;
    GPtrArray *known = g_hash_table_lookup(self->pronunciations, folded);
    if (!known) {
      known = g_ptr_array_new();
      g_hash_table_insert(self->pronunciations, g_steal_pointer(&folded), known);
    }
    g_ptr_array_add(known, in.line);
  }
  return self;
}

Status dictionary_load(Dataset *file, Dictionary **dictionary) {
  g_autofree char *lines = NULL;
  TRY(dataset_read_all(file, "dictionary", VALUE_BYTE, &(size_t){0}, &lines));
  REQUIRE(g_utf8_validate(lines, -1, NULL), "the model's dictionary is damaged");
  *dictionary = dictionary_create(g_steal_pointer(&lines));
  return PERCEPT_OK;
}

void dictionary_destroy(Dictionary *self) {
  if (!self) return;
  g_hash_table_unref(self->pronunciations);
  g_free(self->lines);
  g_free(self);
}

const GPtrArray *dictionary_find(const Dictionary *self, const char *spelling) {
  g_autofree char *folded = text_fold(spelling);
  return g_hash_table_lookup(self->pronunciations, text_trim(folded));
}
