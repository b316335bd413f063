#include "base/text_index.h"

struct TextIndex {
  GHashTable *numbers; /* text -> number + 1, since a failed look-up gives 0 */
  GStringChunk *texts;
};

TextIndex *text_index_create(void) {
  TextIndex *index = g_new(TextIndex, 1);
  index->numbers = g_hash_table_new(g_str_hash, g_str_equal);
  index->texts = g_string_chunk_new(1 << 12);
  return index;
}

TextIndex *text_index_of(const char *const *texts) {
  TextIndex *index = text_index_create();
  for (int i = 0; texts[i]; i++)
    if (text_index_find(index, texts[i]) < 0) text_index_set(index, texts[i], i);
  return index;
}

void text_index_destroy(TextIndex *index) {
  if (!index) return;
  g_hash_table_unref(index->numbers);
  g_string_chunk_free(index->texts);
  g_free(index);
}

int text_index_find(const TextIndex *index, const char *text) {
  return GPOINTER_TO_INT(g_hash_table_lookup(index->numbers, text)) - 1;
}

int text_index_add(TextIndex *index, const char *text) {
  const int known = text_index_find(index, text);
  if (known >= 0) return known;
  const int number = text_index_count(index);
  text_index_set(index, text, number);
  return number;
}

void text_index_set(TextIndex *index, const char *text, int number) {
  g_hash_table_insert(index->numbers, g_string_chunk_insert(index->texts, text),
                      GINT_TO_POINTER(number + 1));
}

int text_index_count(const TextIndex *index) { return (int)g_hash_table_size(index->numbers); }
