/* Judging a finished run by its record. */
#include "cohort/cohort.h"
#include "cohort/input/utterances.h"

/* NaN if the record lacks it. */
static double share_in(const Bundle *record, const char *name) {
  return bundle_count(record, name, sizeof(double))
             ? *(const double *)bundle_get(record, name, NULL)
             : NAN;
}

const char *cohort_concern(const Parameters *parameters G_GNUC_UNUSED, const Bundle *record) {
  const int collisions = bundle_int(record, "state_collisions");
  const int prefixes = bundle_int(record, "prefix_count");
  if (collisions && collisions == prefixes) return "every state collides with another";
  if (share_in(record, "active_share") == 0) return "no word is ever active";
  if (share_in(record, "clean_identification_accuracy") < 0.5)
    return "most clean words are named wrongly";
  if (share_in(record, "identification_tokens") > 0 &&
      isnan(share_in(record, "changed_identification_tokens")))
    return "release 1.1.0 named words only among those of the right length";
  if (2 * collisions > prefixes) return "most states collide with another";
  return NULL;
}

static bool count_differs(const Bundle *record, const char *name, int count) {
  return bundle_count(record, name, sizeof(int)) && bundle_int(record, name) != count;
}

static bool texts_differ(const Bundle *record, const char *name, const char *const *texts,
                         int count) {
  size_t stored_count = 0;
  g_autofree const char **stored = bundle_texts(record, name, &stored_count);
  if (!stored_count) return false;
  if (stored_count != (size_t)count) return true;
  for (int i = 0; i < count; i++)
    if (!g_str_equal(stored[i], texts[i] ? texts[i] : "")) return true;
  return false;
}

static bool frequencies_differ(const Bundle *record, const Vocabulary *vocabulary) {
  const float *stored = bundle_get(record, "word_frequency", NULL);
  const size_t count = bundle_count(record, "word_frequency", sizeof(float));
  for (size_t w = 0; w < MIN(count, (size_t)vocabulary->word_count); w++) {
    const float frequency = (float)vocabulary->frequencies[w];
    if (stored[w] != frequency && !(isnan(stored[w]) && isnan(frequency))) return true;
  }
  return false;
}

static int boundary_count(const Vocabulary *vocabulary) {
  const int *tokens = (const int *)vocabulary->tokens->data;
  int count = 0;
  for (guint t = 1; t < vocabulary->tokens->len; t++)
    count += tokens[t - 1] != UTTERANCE_END && tokens[t] != UTTERANCE_END;
  return vocabulary->tokens->len ? count : vocabulary->word_count;
}

static bool words_differ(const Run *run, const Bundle *record) {
  g_autoptr(Vocabulary) vocabulary = vocabulary_of_run(run->parameters, run->assets, run->key);
  g_autoptr(PrefixTree) tree = prefix_tree_create(vocabulary);
  g_autoptr(GPtrArray) homophones = vocabulary_homophones(vocabulary);
  g_auto(Utterances) utterances = utterances_create(run, vocabulary, NULL);
  const int words = vocabulary->word_count;
  return count_differs(record, "word_count", words) ||
         count_differs(record, "prefix_count", prefix_count(tree)) ||
         count_differs(record, "boundary_count", boundary_count(vocabulary)) ||
         count_differs(record, "speech_utterances", sequence_count(&utterances.heard)) ||
         texts_differ(record, "word", vocabulary->words, words) ||
         texts_differ(record, "pronunciation", vocabulary->pronunciations, words) ||
         texts_differ(record, "homophones", (const char *const *)homophones->pdata, words) ||
         frequencies_differ(record, vocabulary);
}

/* Before revision 4, a pronunciation had the whole count of its best-known spelling. */
static bool priors_differ(const Run *run) {
  g_autoptr(Vocabulary) vocabulary = vocabulary_of_run(run->parameters, run->assets, run->key);
  for (int word = 0; word < vocabulary->word_count; word++)
    if (vocabulary->counts[word] > 0 && vocabulary->counts[word] != vocabulary->frequencies[word])
      return true;
  return false;
}

const char *cohort_outdated(const Run *run, int revision, const Bundle *record) {
  const CohortOptions options = cohort_options(run->parameters);
  if (options.learning.decoder == DECODER_SOFTMAX && revision < 4)
    return "softmax now hears a silence after each word, and is not told the word's length";
  const bool has_priors = options.test.parses || bundle_count(record, "trial_log_prior", 1);
  if (revision < 4 && has_priors && priors_differ(run))
    return "a word's count is now divided among its pronunciations, and homophones' add up";
  if (revision >= 2) return NULL;
  if (options.learning.decoder == DECODER_MARGIN)
    return "margin now starts from each word's neighbours, so its weights have moved";
  /* With exact cohorts, every word is active and no boundary is found under the ceiling's. */
  if (!options.test.clean || share_in(record, "word_accuracy") != 1)
    return "a boundary now counts only after an active word, and where one can be detected";
  return words_differ(run, record) ? "the lexicon or its ranking is now read differently" : NULL;
}
