#include "lexicon/sentences.h"

#include "base/text.h"

/* A hyphenated word that the lexicon lacks is taken part by part. */
static bool append_word(const char *spelling, WordFinder find, const void *context, GArray *words) {
  const bool whole = find(spelling, context) >= 0;
  g_auto(GStrv) parts = g_strsplit(spelling, "-", whole ? 1 : -1);
  for (char **part = parts; *part; part++) {
    const int word = find(*part, context);
    if (word < 0) return false;
    g_array_append_val(words, word);
  }
  return true;
}

char *sentence_look_up(const char *line, WordFinder find, const void *context, GArray *words) {
  const char *quote = line[0] == '(' && g_str_has_suffix(line, ")") ? strchr(line, '"') : NULL;
  g_autoptr(GPtrArray) spellings = text_words(quote ? quote : line);
  const guint before = words->len;
  for (guint i = 0; i < spellings->len; i++) {
    if (append_word(spellings->pdata[i], find, context, words)) continue;
    g_array_set_size(words, before);
    return g_strdup(spellings->pdata[i]);
  }
  return NULL;
}
