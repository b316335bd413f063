#include "cohort/words/priors.h"

#include <math.h>

static void make_log_shares(double *logs, int count) {
  double highest = -INFINITY, total = 0;
  for (int i = 0; i < count; i++) highest = fmax(highest, logs[i]);
  for (int i = 0; i < count; i++) total += exp(logs[i] - highest);
  for (int i = 0; i < count; i++) logs[i] -= highest + log(total);
}

double *priors_from_frequencies(const Vocabulary *vocabulary) {
  const double *frequencies = vocabulary->frequencies;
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
