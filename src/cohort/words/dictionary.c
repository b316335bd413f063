#include "cohort/words/dictionary.h"

#include "base/text.h"
#include "cohort/words/vocabulary.h"

enum { NO_ENTRY = -1 };

typedef struct {
  const char *spelling, *pronunciation; /* within the lines */
  int next;                             /* in its bucket */
} Headword;

/* A GHashTable of every folded spelling would take longer to fill than a few trials do. */
struct Dictionary {
  char *lines;
  GArray *entries;
  int *buckets; /* the first entry of each, by the hash of its folded spelling; NULL until needed */
  guint bucket_count;
  GHashTable *found; /* folded spelling -> GPtrArray of pronunciations */
};

Dictionary *dictionary_create(char *lines) {
  Dictionary *self = g_new0(Dictionary, 1);
  self->lines = lines;
  self->entries = g_array_new(FALSE, FALSE, sizeof(Headword));
  self->found =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  return self;
}

Dictionary *dictionary_of_lexicon(const Parameters *parameters, const Assets *assets) {
  return dictionary_create(g_string_free(vocabulary_dictionary(parameters, assets), FALSE));
}

void dictionary_destroy(Dictionary *self) {
  if (!self) return;
  g_hash_table_unref(self->found);
  g_array_unref(self->entries);
  g_free(self->buckets);
  g_free(self->lines);
  g_free(self);
}

static bool is_plain_lower_case(const char *text) {
  while (g_ascii_isprint(*text) && !g_ascii_isupper(*text)) text++;
  return !*text;
}

static int *bucket_of(const Dictionary *self, const char *spelling) {
  g_autofree char *folded = is_plain_lower_case(spelling) ? NULL : text_fold(spelling);
  return &self->buckets[g_str_hash(folded ? folded : spelling) % self->bucket_count];
}

static void index_lines(Dictionary *self) {
  for (Lines in = lines_of(self->lines); lines_next(&in);) {
    const char *spelling = strsep(&in.line, "\t");
    const Headword entry = {spelling, in.line};
    if (entry.pronunciation) g_array_append_val(self->entries, entry);
  }
  self->bucket_count = self->entries->len | 1;
  self->buckets = g_new(int, self->bucket_count);
  for (guint b = 0; b < self->bucket_count; b++) self->buckets[b] = NO_ENTRY;
  /* From the last, so that each bucket is in the lexicon's order. */
  for (int e = (int)self->entries->len - 1; e >= 0; e--) {
    Headword *entry = &g_array_index(self->entries, Headword, e);
    int *bucket = bucket_of(self, entry->spelling);
    entry->next = *bucket;
    *bucket = e;
  }
}

static GPtrArray *search(const Dictionary *self, const char *folded) {
  GPtrArray *pronunciations = g_ptr_array_new();
  for (int e = *bucket_of(self, folded); e != NO_ENTRY;) {
    const Headword *entry = &g_array_index(self->entries, Headword, e);
    /* Spellings that differ only in case may have the same pronunciation. */
    if (text_same_folded(entry->spelling, folded) &&
        !g_ptr_array_find_with_equal_func(pronunciations, entry->pronunciation, g_str_equal, NULL))
      g_ptr_array_add(pronunciations, (char *)entry->pronunciation);
    e = entry->next;
  }
  return pronunciations;
}

const GPtrArray *dictionary_find(Dictionary *self, const char *spelling) {
  g_autofree char *folded = text_fold_trimmed(spelling);
  if (!folded[0]) return NULL;
  if (!self->buckets) index_lines(self);
  GPtrArray *pronunciations = g_hash_table_lookup(self->found, folded);
  if (!pronunciations) {
    pronunciations = search(self, folded);
    g_hash_table_insert(self->found, g_steal_pointer(&folded), pronunciations);
  }
  return pronunciations->len ? pronunciations : NULL;
}
