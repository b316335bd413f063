#include "cohort/measures/final_scores.h"

#include "cohort/listeners/graded.h"

void final_scores_label(const CohortNetwork *network, int trials, Bundle *record) {
  const Vocabulary *vocabulary = network->vocabulary;
  g_autoptr(GPtrArray) homophones = vocabulary_homophones(vocabulary);
  for (int word = 0; word < vocabulary->word_count; word++) {
    const char *others = homophones->pdata[word];
    bundle_add_text(record, "scored_word", vocabulary->words[word]);
    bundle_add_text(record, "scored_pronunciation", vocabulary->pronunciations[word]);
    bundle_add_text(record, "scored_homophones", others ? others : "");
    bundle_add_float(record, "scored_log_prior",
                     network->log_priors ? (float)network->log_priors[word] : NAN);
  }
  g_autofree int *row = g_new(int, vocabulary->word_count);
  for (int trial = 1; trial <= trials; trial++) {
    for (int word = 0; word < vocabulary->word_count; word++) row[word] = trial;
    bundle_add(record, "score_trial", row, vocabulary->word_count * sizeof(int));
    for (int word = 0; word < vocabulary->word_count; word++) row[word] = word;
    bundle_add(record, "score_word", row, vocabulary->word_count * sizeof(int));
  }
}

/* A word's probability stands at its first pronunciation, and the others have none. */
static void record_probabilities(const Scores *scores, const char *output, Bundle *record) {
  const Belief belief = belief_form(scores);
  const Variants *variants = scores->variants;
  g_autofree bool *counted = g_new0(bool, scores->count);
  for (int first = 0; first < scores->count; first++) {
    double sum = counted[first] ? NAN : 0;
    for (int word = first; !counted[word]; word = variants->next[word]) {
      sum += belief_probability(&belief, scores->scores[word] + scores->priors[word]);
      counted[word] = true;
    }
    bundle_add_float(record, output, (float)at_most_certain(sum));
  }
}

void final_scores_record(const Listener *listener, const GArray *own, const char *score_output,
                         const char *probability_output, Bundle *record) {
  MPI_Comm comm = listener->network->run->comm;
  g_autoptr(GArray) all = comm_gather(comm, own);
  if (!all) return;
  const int words = listener->network->vocabulary->word_count;
  const size_t trials = all->len / words;
  g_autofree float *row = g_new0(float, words);
  for (size_t trial = 0; trial < trials; trial++) {
    for (int rank = 0; rank < comm_size(comm); rank++) {
      const Range part = range_part(words, rank, comm_size(comm));
      memcpy(row + part.first, (const float *)all->data + trials * part.first + trial * part.count,
             part.count * sizeof(float));
    }
    bundle_add(record, score_output, row, words * sizeof(float));
    if (!listener->has_beliefs) continue;
    const Scores scores = {graded_variants(listener), words, row, listener->priors};
    record_probabilities(&scores, probability_output, record);
  }
}
