/* Results for each word. Positions count from 1. A word that begins others (cat, cattle) is unique
   only once it has ended, so its points are one more than its length. */
#include <math.h>

#include "cohort/verdicts.h"

static int cohort_size(const Verdicts *verdicts, int word, int position) {
  const Hearing *hearing = verdicts->hearing;
  return hearing->simulation->cohort_sizes[hearing->prefixes[hearing_row(hearing, word, position)]];
}

static int uniqueness_point(const Verdicts *verdicts, int word, int length) {
  int position = 0;
  while (position < length && cohort_size(verdicts, word, position) > 1) position++;
  return position + 1;
}

/* From where the word is the only one active; NaN if, at its end, it is silent or has intruders. */
static float recognition_point(const Verdicts *verdicts, int word, int length) {
  const Hearing *hearing = verdicts->hearing;
  const uint8_t *own_active = verdicts->own_active + hearing->simulation->vocabulary->starts[word];
  const int last = hearing_row(hearing, word, length - 1);
  if (!own_active[length - 1] || verdicts->active[last] != verdicts->members[last]) return NAN;
  int position = length;
  while (position > 0 && own_active[position - 1] &&
         verdicts->active[hearing_row(hearing, word, position - 1)] == 1)
    position--;
  return (float)position + 1;
}

static char *name_intruders(const Verdicts *verdicts, int row) {
  const Intruder *list = (const Intruder *)verdicts->intruders->data;
  guint first = 0;
  for (guint span = verdicts->intruders->len; span > 0;) {
    const guint half = span / 2;
    const bool before = list[first + half].row < row;
    first += before ? half + 1 : 0, span = before ? span - half - 1 : half;
  }
  GString *names = g_string_new(NULL);
  const int count = MIN(NAMED_INTRUDERS, verdicts->active[row] - verdicts->members[row]);
  for (int i = 0; i < count; i++)
    g_string_append_printf(names, "%s%s", i ? " " : "",
                           verdicts->hearing->simulation->vocabulary->words[list[first + i].word]);
  return g_string_free(names, FALSE);
}

/* Each word's other spellings, joined by "|". */
static GPtrArray *join_spellings(const Vocabulary *vocabulary) {
  GPtrArray *joined = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(joined, vocabulary->word_count);
  for (int e = 0; e < vocabulary->entry_count; e++) {
    const int word = vocabulary->entry_words[e];
    if (vocabulary->spellings[e] == vocabulary->words[word]) continue;
    g_autofree char *before = joined->pdata[word];
    joined->pdata[word] =
        g_strconcat(before ? before : "", before ? "|" : "", vocabulary->spellings[e], NULL);
  }
  return joined;
}

static void record_word(const Verdicts *verdicts, int word, const char *homophones,
                        Bundle *record) {
  const Vocabulary *vocabulary = verdicts->hearing->simulation->vocabulary;
  const int length = word_length(vocabulary, word), error = verdicts_first_error(verdicts, word);
  const int row = error < 0 ? 0 : hearing_row(verdicts->hearing, word, error);
  g_autofree char *intruders = error < 0 ? NULL : name_intruders(verdicts, row);
  bundle_add_text(record, "word", vocabulary->words[word]);
  bundle_add_text(record, "pronunciation", vocabulary->pronunciations[word]);
  bundle_add_text(record, "homophones", homophones ? homophones : "");
  bundle_add_int(record, "word_length", length);
  bundle_add_float(record, "word_frequency", (float)vocabulary->frequencies[word]);
  bundle_add_int(record, "uniqueness_point", uniqueness_point(verdicts, word, length));
  bundle_add_float(record, "recognition_point", recognition_point(verdicts, word, length));
  bundle_add_int(record, "first_error", error + 1);
  bundle_add_text(record, "intruders", intruders ? intruders : "");
  bundle_add_int(record, "missed",
                 error < 0 ? 0 : cohort_size(verdicts, word, error) - verdicts->members[row]);
  for (int position = 0; position < length; position++) {
    bundle_add_int(record, "position_word", word);
    bundle_add_int(record, "position", position + 1);
    bundle_add_int(record, "cohort_size", cohort_size(verdicts, word, position));
    bundle_add_int(record, "active_count",
                   verdicts->active[hearing_row(verdicts->hearing, word, position)]);
  }
}

void verdicts_record(const Verdicts *verdicts, bool each_word, Bundle *record) {
  const Vocabulary *vocabulary = verdicts->hearing->simulation->vocabulary;
  g_autoptr(GPtrArray) homophones = each_word ? join_spellings(vocabulary) : NULL;
  double exact = 0, recognised = 0;
  for (int word = 0; word < vocabulary->word_count; word++) {
    exact += verdicts_first_error(verdicts, word) < 0;
    recognised += !isnan(recognition_point(verdicts, word, word_length(vocabulary, word)));
    if (each_word) record_word(verdicts, word, homophones->pdata[word], record);
  }
  bundle_add_double(record, "word_accuracy", exact / vocabulary->word_count);
  bundle_add_double(record, "word_recognition", recognised / vocabulary->word_count);
}
