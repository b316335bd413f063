/* Turns the arrays that recordings.c packs into structs that point into them. */
#include "cohort/recordings/recordings.h"

static Pronunciation *unpack_pronunciations(const Bundle *product) {
  const size_t count = bundle_count(product, "lengths", sizeof(int));
  const int *lengths = bundle_get(product, "lengths", NULL);
  const int *sounds = bundle_get(product, "sounds", NULL);
  Pronunciation *pronunciations = g_new0(Pronunciation, count + 1);
  for (size_t p = 0; p < count; p++) {
    pronunciations[p] = (Pronunciation){sounds, lengths[p]};
    sounds += lengths[p];
  }
  return pronunciations;
}

static RecordedWord *unpack_words(const Bundle *product, const Pronunciation *pronunciations) {
  size_t count = 0;
  g_autofree const char **spellings = bundle_texts(product, "spellings", &count);
  const int *forms = bundle_get(product, "pronunciation_counts", NULL);
  const int *begins = bundle_get(product, "word_begins", NULL);
  const int *ends = bundle_get(product, "word_ends", NULL);
  RecordedWord *words = g_new0(RecordedWord, count + 1);
  for (size_t w = 0; w < count; w++) {
    words[w] = (RecordedWord){spellings[w], pronunciations, forms[w], begins[w], ends[w]};
    pronunciations += forms[w];
  }
  return words;
}

Recordings recordings_of(const Bundle *product) {
  Recordings self = {.pronunciations = unpack_pronunciations(product)};
  self.words = unpack_words(product, self.pronunciations);
  g_autofree SoundFile *files = sound_files_get(product, "files", &self.count);
  g_autofree const char **talkers = bundle_texts(product, "talkers", NULL);
  const int *word_counts = bundle_get(product, "word_counts", NULL);
  const int *phone_counts = bundle_get(product, "phone_counts", NULL);
  const RecordedWord *words = self.words;
  const RecordedPhone *phones = bundle_get(product, "phones", NULL);
  self.list = g_new0(Recording, self.count);
  for (int r = 0; r < self.count; r++) {
    self.list[r] =
        (Recording){files[r], talkers[r], words, word_counts[r], phones, phone_counts[r]};
    self.frames += files[r].frames;
    words += word_counts[r];
    if (phone_counts[r]) phones += phone_counts[r];
  }
  return self;
}

void recordings_clear(Recordings *self) {
  g_free(self->list);
  g_free(self->words);
  g_free(self->pronunciations);
  *self = (Recordings){0};
}
