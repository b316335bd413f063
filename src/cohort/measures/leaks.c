#include "cohort/measures/leaks.h"

#include <math.h>

#include "base/text.h"

Leaks leaks_create(const Ear *ear) {
  const Leaks self = {.ear = ear,
                      .trained_on = g_array_new(FALSE, FALSE, sizeof(bool)),
                      .talkers = g_ptr_array_new_with_free_func(g_free),
                      .heard_talkers =
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  for (const char *const *talker = ear->talkers; *talker; talker++)
    g_hash_table_add(self.heard_talkers, text_fold_trimmed(*talker));
  return self;
}

void leaks_clear(Leaks *self) {
  g_array_unref(self->trained_on);
  g_ptr_array_unref(self->talkers);
  g_hash_table_unref(self->heard_talkers);
}

void leaks_add(Leaks *self, const SoundFile *file, const char *talker) {
  const bool trained_on = fingerprint_find(&file->fingerprint, self->ear->fingerprints,
                                           self->ear->recording_count) >= 0;
  g_array_append_val(self->trained_on, trained_on);
  g_ptr_array_add(self->talkers, text_fold_trimmed(talker));
  if (trained_on) g_hash_table_add(self->heard_talkers, text_fold_trimmed(talker));
}

bool leaks_trained_on(const Leaks *self, int index) {
  return g_array_index(self->trained_on, bool, index);
}

float leaks_heard_talker(const Leaks *self, int index) {
  const char *talker = self->talkers->pdata[index];
  if (leaks_trained_on(self, index)) return 1;
  return talker[0] ? (float)g_hash_table_contains(self->heard_talkers, talker) : NAN;
}
