/* The graded decoder's beliefs about states. */
#pragma once

#include "cohort/listeners/beliefs.h"

enum { SCORED_AT_ONCE = 256 };

typedef struct {
  const CohortNetwork *network;
  Candidates candidates;
  const float *weights; /* a row for each candidate */
  float *own_weights;
  float *products; /* of the last states, by candidate */
  double *scores;  /* of one of them */
} Scorer;

/* As candidates_create. */
Scorer scorer_create(const CohortNetwork *network, int length, const double *priors);
void scorer_clear(Scorer *scorer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scorer, scorer_clear)

/* Collective, for at most SCORED_AT_ONCE states, end to end. */
void scorer_believe(Scorer *scorer, const float *states, const int *phones_heard, int count,
                    Belief *beliefs);
/* The candidates' scores for one of those states; valid until the next call. */
const double *scorer_scores(Scorer *scorer, int state);
