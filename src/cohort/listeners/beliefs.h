/* What a listener believes after some sounds. A pronunciation's strength is its score plus its
   prior, its probability is the softmax of those, and a word's is the sum over its pronunciations.
 */
#pragma once

#include <math.h>

#include "cohort/words/variants.h"

enum { NO_WORD = -1 };

/* The likeliest word, as its likeliest pronunciation. Of equally likely ones, the first. */
typedef struct {
  int word; /* NO_WORD if none is possible */
  float score;
} Choice;

typedef struct {
  Choice leader;      /* with the priors */
  Choice top;         /* without them */
  float highest;      /* of all scores */
  double probability; /* of the leader's word */
  double log_total;   /* of exp(strength) */
  double entropy;     /* of the words, in bits */
  double ambiguity;   /* that entropy without the priors */
} Belief;

/* The scores of all pronunciations on one step. */
typedef struct {
  const Variants *variants;
  int count;
  const float *scores;
  const double *priors; /* or NULL */
} Scores;

Belief belief_form(const Scores *scores);
/* Of one pronunciation. */
static inline double belief_probability(const Belief *belief, double strength) {
  return exp(strength - belief->log_total);
}
/* Of the word that has this pronunciation. */
double belief_in_word(const Belief *belief, const Scores *scores, int word);
/* Rounding can take a sum of probabilities just over 1. */
static inline double at_most_certain(double probability) {
  return probability > 1 ? 1 : probability;
}
