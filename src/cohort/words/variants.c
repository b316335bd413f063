#include "cohort/words/variants.h"

#include "base/text.h"

typedef struct {
  int spelling, word;
} Pairing;

static int by_spelling_and_word(const void *one, const void *other) {
  const Pairing *a = one, *b = other;
  return a->spelling != b->spelling ? a->spelling - b->spelling : a->word - b->word;
}

static Pairing pair_up(Variants *self, const char *spelling, int word) {
  g_autofree char *folded = text_fold_trimmed(spelling);
  return (Pairing){text_index_add(self->spellings, folded), word};
}

static void list_pronunciations(Variants *self, Pairing *pairings, int count) {
  qsort(pairings, count, sizeof *pairings, by_spelling_and_word);
  self->starts = g_new0(int, text_index_count(self->spellings) + 1);
  self->words = g_new(int, count);
  for (int i = 0, listed = 0; i < count; i++) {
    if (i && by_spelling_and_word(&pairings[i - 1], &pairings[i]) == 0) continue;
    self->words[listed++] = pairings[i].word;
    self->starts[pairings[i].spelling + 1] = listed;
  }
}

static void link_rings(Variants *self, int words) {
  g_autofree int *latest = g_new(int, text_index_count(self->spellings));
  for (int s = 0; s < text_index_count(self->spellings); s++) latest[s] = -1;
  self->next = g_new0(int, words);
  self->further = g_new(Further, words);
  for (int word = 0; word < words; word++) {
    const int previous = latest[self->spelling_of[word]];
    latest[self->spelling_of[word]] = word;
    self->next[word] = previous < 0 ? word : self->next[previous];
    if (previous < 0) continue;
    self->next[previous] = word;
    self->further[self->further_count++] = (Further){word, self->next[word]};
  }
}

Variants variants_create(const Vocabulary *vocabulary) {
  const int words = vocabulary->word_count, entries = vocabulary->entry_count;
  Variants self = {.spellings = text_index_create(), .spelling_of = g_new0(int, words)};
  g_autofree Pairing *pairings = g_new(Pairing, words + entries);
  for (int word = 0; word < words; word++) {
    pairings[word] = pair_up(&self, vocabulary->words[word], word);
    self.spelling_of[word] = pairings[word].spelling;
  }
  for (int e = 0; e < entries; e++)
    pairings[words + e] = pair_up(&self, vocabulary->spellings[e], vocabulary->entry_words[e]);
  list_pronunciations(&self, pairings, words + entries);
  link_rings(&self, words);
  return self;
}

void variants_clear(Variants *self) {
  text_index_destroy(self->spellings);
  g_free(self->starts);
  g_free(self->words);
  g_free(self->spelling_of);
  g_free(self->next);
  g_free(self->further);
}

static Pronunciations pronunciations_at(const Variants *self, int spelling) {
  const int first = self->starts[spelling];
  return (Pronunciations){self->words + first, self->starts[spelling + 1] - first};
}

Pronunciations variants_of_spelling(const Variants *self, const char *spelling) {
  g_autofree char *folded = text_fold_trimmed(spelling);
  const int number = text_index_find(self->spellings, folded);
  return number < 0 ? (Pronunciations){0} : pronunciations_at(self, number);
}

Pronunciations variants_of_word(const Variants *self, int word) {
  return pronunciations_at(self, self->spelling_of[word]);
}

bool pronunciations_include(Pronunciations self, int word) {
  for (int i = 0; i < self.count; i++)
    if (self.words[i] == word) return true;
  return false;
}
