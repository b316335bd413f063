#include "cohort/ear/ear.h"

#include "cohort/ear/arrays.h"
#include "cohort/ear/network.h"
#include "cohort/ear/selection.h"

bool ear_wanted(const Parameters *parameters) {
  return !parameter_is(parameters, "ear", "none") ||
         !parameter_is(parameters, "recordings", "none");
}

bool ear_hears_sound(const Ear *ear) {
  return ear->network || bundle_int(ear->arrays, PLANNED_SOUND);
}

void ear_destroy(Ear *self) {
  if (!self) return;
  ear_network_destroy(self->network);
  bank_destroy(self->bank);
  g_free(self->phones);
  g_free(self->talkers);
  bundle_destroy(self->arrays);
  g_free(self);
}

Status ear_load(MPI_Comm comm, Dataset *file, Ear **ear) {
  g_autoptr(Bundle) arrays = bundle_create();
  const bool reads = comm_rank(comm) == 0 && dataset_has(file, "ear_phone");
  TRY(comm_agree(comm, reads ? ear_arrays_read(file, arrays) : PERCEPT_OK));
  comm_broadcast(comm, 0, &arrays);
  *ear = bundle_name(arrays, 0) ? ear_of_arrays(g_steal_pointer(&arrays)) : NULL;
  return PERCEPT_OK;
}

Frames ear_hear(const Ear *self, const Audio *audio) {
  g_auto(Frames) frames = mel_frames(audio);
  return ear_network_phones(self->network, &frames);
}

int ear_column(const Ear *self, const char *phone) {
  for (int column = 0; column < self->phone_count; column++)
    if (g_str_equal(self->phones[column], phone)) return column;
  return -1;
}

static bool knows(const Ear *self, int column) {
  if (self->bank) return bank_stretches(self->bank, column) > 0;
  return ((const int *)bundle_get(self->arrays, PLANNED_PHONES, NULL))[column];
}

Status ear_check_words(const Ear *self, const Vocabulary *vocabulary) {
  g_autofree bool *dealt_with = g_new0(bool, vocabulary->phone_count);
  for (int phone = 0; phone < vocabulary->phone_count; phone++) {
    const int column = ear_column(self, vocabulary->phones[phone]);
    g_autofree char *own = column < 0 ? g_strjoinv(" ", (char **)self->phones) : NULL;
    REQUIRE(column >= 0, "the lexicon has the phone %s, which the ear lacks; its phones are %s",
            vocabulary->phones[phone], own);
    dealt_with[phone] = knows(self, column);
  }
  g_autoptr(GString) lacking = g_string_new(NULL);
  for (int word = 0; word < vocabulary->word_count; word++)
    for (int i = 0; i < word_length(vocabulary, word); i++) {
      const int phone = word_phones(vocabulary, word)[i];
      if (dealt_with[phone]) continue;
      dealt_with[phone] = true;
      g_string_append_printf(lacking, "the phone %s, as in '%s'; ", vocabulary->phones[phone],
                             vocabulary->words[word]);
    }
  REQUIRE(!lacking->len,
          "the ear's recordings have too little speech for %sa phone must be spoken at least %d "
          "times, in several recordings, in words that cannot be said without it. Add such speech, "
          "or merge it with another phone through phone_map",
          lacking->str, LEAST_PHONE_TOKENS);
  return PERCEPT_OK;
}
