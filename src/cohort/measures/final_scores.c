#include "cohort/measures/final_scores.h"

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

/* In place. All are NaN if no word is possible. */
static void make_probabilities(float *scores, const double *priors, int words) {
  double highest = -INFINITY, total = 0;
  for (int word = 0; word < words; word++) highest = fmax(highest, scores[word] + priors[word]);
  for (int word = 0; word < words; word++) total += exp(scores[word] + priors[word] - highest);
  for (int word = 0; word < words; word++)
    scores[word] = (float)(exp(scores[word] + priors[word] - highest) / total);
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
    make_probabilities(row, listener->priors, words);
    bundle_add(record, probability_output, row, words * sizeof(float));
  }
}
