/* What a listener believes after some phones: a softmax over words of score plus prior. Each rank
   forms it over its own words, and the ranks join theirs. */
#pragma once

#include <math.h>

#include "base/comm.h"

enum { NO_WORD = -1 };

/* A softmax over some words, whose strengths are their scores plus their priors. */
typedef struct {
  int leader;      /* NO_WORD if no word is possible */
  double strength; /* the leader's */
  double total;    /* of exp(strength - the leader's) */
  double spread;   /* the same terms, each times its exponent */
  int top_scorer;
  double top_score;
} Contest;

typedef struct {
  Contest all;
  Contest whole; /* among the words that are as long as what was heard */
} Belief;

static inline double contest_probability(const Contest *contest, double strength) {
  return contest->leader == NO_WORD ? NAN : exp(strength - contest->strength) / contest->total;
}
/* In bits. */
static inline double contest_entropy(const Contest *contest) {
  if (contest->leader == NO_WORD) return NAN;
  return (log(contest->total) - contest->spread / contest->total) / G_LN2;
}

/* Those of this rank's words that are scored. */
typedef struct {
  int count;
  int *words, *lengths;
  double *priors;
} Candidates;

Belief belief_form(const Candidates *candidates, const double *scores, int phones_heard);
/* Collective. Of equally strong words, the first leads. */
void beliefs_join(MPI_Comm comm, Belief *beliefs, int count);
