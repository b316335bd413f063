#include "cohort/words/dictionary.h"

#include "base/text.h"
#include "cohort/words/vocabulary.h"

struct Dictionary {
  char *lines;
  GHashTable *pronunciations; /* folded spelling -> GPtrArray of texts within the lines */
};

/* Takes over `lines`, which are as from vocabulary_dictionary. */
static Dictionary *dictionary_create(char *lines, const char *const *spellings) {
  Dictionary *self = g_new(Dictionary, 1);
  self->lines = lines;
  self->pronunciations =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  bool is_initial[UCHAR_MAX + 1] = {false};
  for (; *spellings; spellings++) {
    char *key = text_fold_trimmed(*spellings);
    is_initial[(unsigned char)key[0]] = true;
    g_hash_table_insert(self->pronunciations, key, g_ptr_array_new());
  }
  for (Lines in = lines_of(lines); lines_next(&in);) {
    /* Folding every line would take longer than a few trials do. */
    if (g_ascii_isalpha(in.line[0]) && !is_initial[(int)g_ascii_tolower(in.line[0])]) continue;
    g_autofree char *folded = text_fold(strsep(&in.line, "\t"));
    GPtrArray *wanted = g_hash_table_lookup(self->pronunciations, folded);
    /* Spellings that differ only in case may have the same pronunciation. */
    if (wanted && in.line && !g_ptr_array_find_with_equal_func(wanted, in.line, g_str_equal, NULL))
      g_ptr_array_add(wanted, in.line);
  }
  return self;
}

Dictionary *dictionary_of_lexicon(const Parameters *parameters, const Assets *assets,
                                  const char *const *spellings) {
  return dictionary_create(g_string_free(vocabulary_dictionary(parameters, assets), FALSE),
                           spellings);
}

Status dictionary_of_model(Dataset *file, const char *const *spellings, Dictionary **dictionary) {
  g_autofree char *lines = NULL;
  TRY(dataset_read_all(file, "dictionary", VALUE_BYTE, &(size_t){0}, &lines));
  REQUIRE(g_utf8_validate(lines, -1, NULL), "the model's dictionary is damaged");
  *dictionary = dictionary_create(g_steal_pointer(&lines), spellings);
  return PERCEPT_OK;
}

void dictionary_destroy(Dictionary *self) {
  if (!self) return;
  g_hash_table_unref(self->pronunciations);
  g_free(self->lines);
  g_free(self);
}

const GPtrArray *dictionary_find(const Dictionary *self, const char *spelling) {
  g_autofree char *key = text_fold_trimmed(spelling);
  const GPtrArray *pronunciations = g_hash_table_lookup(self->pronunciations, key);
  return pronunciations && pronunciations->len ? pronunciations : NULL;
}
