#include "cohort/words/priors.h"

#include <math.h>

#include "base/text.h"

typedef struct {
  int entries;
  double frequency; /* that all of them have, or NaN */
} Spelling;

static void add_entry(Spelling *spelling, double frequency) {
  spelling->frequency = !spelling->entries || spelling->frequency == frequency ? frequency : NAN;
  spelling->entries++;
}

double *counts_of_pronunciations(const Lexicon *lexicon, bool by_spelling) {
  const Entry *entries = (const Entry *)lexicon->entries->data;
  const guint count = lexicon->entries->len;
  g_autoptr(TextIndex) numbers = text_index_create();
  g_autofree Spelling *spellings = g_new0(Spelling, count);
  g_autofree int *spelling_of = g_new0(int, count);
  for (guint e = 0; e < count; e++) {
    if (isnan(entries[e].frequency)) continue;
    g_autofree char *folded = text_fold(entries[e].spelling);
    spelling_of[e] = text_index_add(numbers, folded);
    add_entry(&spellings[spelling_of[e]], entries[e].frequency);
  }
  const bool counted_apart =
      !by_spelling && (lexicon->is_corpus || g_strcmp0(lexicon->options.repeats, "add") == 0);
  double *counts = g_new(double, lexicon->pronunciations->len);
  for (guint w = 0; w < lexicon->pronunciations->len; w++) counts[w] = NAN;
  for (guint e = 0; e < count; e++) {
    if (isnan(entries[e].frequency)) continue;
    const Spelling *spelling = &spellings[spelling_of[e]];
    const int parts = counted_apart || isnan(spelling->frequency) ? 1 : spelling->entries;
    counts[entries[e].word] = fmax(counts[entries[e].word], 0) + entries[e].frequency / parts;
  }
  return counts;
}

static void make_log_shares(double *logs, int count) {
  double highest = -INFINITY, total = 0;
  for (int i = 0; i < count; i++) highest = fmax(highest, logs[i]);
  for (int i = 0; i < count; i++) total += exp(logs[i] - highest);
  for (int i = 0; i < count; i++) logs[i] -= highest + log(total);
}

double *priors_from_frequencies(const Vocabulary *vocabulary) {
  const double *frequencies = vocabulary->counts;
  double rarest = INFINITY;
  for (int word = 0; word < vocabulary->word_count; word++)
    if (frequencies[word] > 0) rarest = fmin(rarest, frequencies[word]);
  const double unknown = isinf(rarest) ? 1 : rarest / 2;
  double *priors = g_new0(double, vocabulary->word_count);
  for (int word = 0; word < vocabulary->word_count; word++)
    priors[word] = log(frequencies[word] > 0 ? frequencies[word] : unknown);
  make_log_shares(priors, vocabulary->word_count);
  return priors;
}

double *priors_weighted(const double *log_priors, int words, double weight) {

  double *priors = g_new0(double, words);
  for (int word = 0; log_priors && word < words; word++) priors[word] = weight * log_priors[word];
  make_log_shares(priors, words);
  return priors;
}
