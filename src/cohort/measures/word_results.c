/* Results for each word. Positions count from 1. A word that begins others (cat, cattle) is unique
   only once it has ended, so its points are one more than its length. */

#include "cohort/measures/verdicts.h"

/* From where the word is the only one active; NaN if, at its end, it is silent or has intruders. */
static float recognition_point(const Verdicts *verdicts, int word, int length) {
  const Hearing *hearing = verdicts->hearing;
  const uint8_t *own_active = verdicts->own_active + hearing->network->vocabulary->starts[word];
  const int last = hearing_row(hearing, word, length - 1);
  if (!own_active[length - 1] || verdicts->active[last] != verdicts->members[last]) return NAN;
  int position = length;
  while (position > 0 && own_active[position - 1] &&
         verdicts->active[hearing_row(hearing, word, position - 1)] == 1)
    position--;
  return (float)position + 1;
}

/* The first position, from 0, at which the active set is not the cohort, or -1. */
static int first_error(const Verdicts *self, int word) {
  const CohortNetwork *network = self->hearing->network;
  for (int position = 0; position < word_length(network->vocabulary, word); position++) {
    const int row = hearing_row(self->hearing, word, position);
    const int size = hearing_cohort_size(self->hearing, row);
    if (self->active[row] != size || self->members[row] != size) return position;
  }
  return -1;
}

static char *name_intruders(const Verdicts *verdicts, int row) {
  const Intruder *list = (const Intruder *)verdicts->intruders->data;
  guint first = 0;
  for (guint span = verdicts->intruders->len; span > 0;) {
    const guint half = span / 2;
    const bool before = list[first + half].row < row;
    first += before ? half + 1 : 0;
    span = before ? span - half - 1 : half;
  }
  GString *names = g_string_new(NULL);
  const int count = MIN(NAMED_INTRUDERS, verdicts->active[row] - verdicts->members[row]);
  for (int i = 0; i < count; i++)
    g_string_append_printf(names, "%s%s", i ? " " : "",
                           verdicts->hearing->network->vocabulary->words[list[first + i].word]);
  return g_string_free(names, FALSE);
}

static void record_word(const Verdicts *verdicts, int word, Bundle *record) {
  const int length = word_length(verdicts->hearing->network->vocabulary, word),
            error = first_error(verdicts, word);
  const int row = error < 0 ? 0 : hearing_row(verdicts->hearing, word, error);
  g_autofree char *intruders = error < 0 ? NULL : name_intruders(verdicts, row);
  bundle_add_float(record, "recognition_point", recognition_point(verdicts, word, length));
  bundle_add_int(record, "first_error", error + 1);
  bundle_add_text(record, "intruders", intruders ? intruders : "");
  bundle_add_int(record, "missed",
                 error < 0 ? 0
                           : hearing_cohort_size(verdicts->hearing, row) - verdicts->members[row]);
  for (int position = 0; position < length; position++) {
    const int heard = hearing_row(verdicts->hearing, word, position);
    bundle_add_int(record, "position_word", word);
    bundle_add_int(record, "position", position + 1);
    bundle_add_int(record, "cohort_size", hearing_cohort_size(verdicts->hearing, heard));
    bundle_add_int(record, "active_count", verdicts->active[heard]);
  }
}

/* Over the phones of every word. */
static void record_phone_shares(const Verdicts *verdicts, Bundle *record) {
  const Vocabulary *vocabulary = verdicts->hearing->network->vocabulary;
  const int phones = vocabulary->starts[vocabulary->word_count];
  const int within_words = phones - vocabulary->word_count;
  double active = 0, false_boundaries = 0;
  for (int word = 0; word < vocabulary->word_count; word++)
    for (int position = 0; position < word_length(vocabulary, word); position++) {
      const Transition transition =
          verdicts->transitions[hearing_row(verdicts->hearing, word, position)];
      active += transition.any_active;
      false_boundaries += position > 0 && ends_word(transition);
    }
  bundle_add_double(record, "active_share", active / phones);
  bundle_add_double(record, "false_boundaries",
                    within_words ? false_boundaries / within_words : NAN);
}

void verdicts_record(const Verdicts *verdicts, bool each_word, Bundle *record) {
  const Vocabulary *vocabulary = verdicts->hearing->network->vocabulary;
  double exact = 0, recognised = 0;
  for (int word = 0; word < vocabulary->word_count; word++) {
    exact += first_error(verdicts, word) < 0;
    recognised += !isnan(recognition_point(verdicts, word, word_length(vocabulary, word)));
    if (each_word) record_word(verdicts, word, record);
  }
  bundle_add_double(record, "word_accuracy", exact / vocabulary->word_count);
  bundle_add_double(record, "word_recognition", recognised / vocabulary->word_count);
  record_phone_shares(verdicts, record);
}
