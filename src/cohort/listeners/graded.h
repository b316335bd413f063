/* What the listeners with beliefs share. A word is active if it explains what was heard at least a
   twentieth as well as the best word does, whatever their priors. The response is the likeliest
   word that is as long as what was heard. */
#pragma once

#include "cohort/listeners/listener.h"

enum { SCORED_AT_ONCE = 256, ANY_LENGTH = 0 }; /* the first is the most steps in one call */

typedef struct Graded Graded;
struct Graded {
  Listener listener;
  Candidates candidates;
  int length;  /* of the candidates */
  bool loaded; /* `multiply` has seen these candidates before */
  /* Scores the candidates on each of `count` steps, whose states lie end to end. */
  Status (*multiply)(Graded *graded, const Heard *heard, const float *states, int count);
  /* Their scores on one of those steps; valid until the next call. */
  const double *(*scores)(Graded *graded, int step);
  /* A word's score at its end, when it is heard right. */
  double (*clean_score)(const Graded *graded, int word);
};

/* Fills in the common parts. */
void graded_begin(Graded *graded, CohortNetwork *network);
void graded_clear(Graded *graded);
/* Collective: beliefs about the words of a length, or ANY_LENGTH, on a few steps. */
Status graded_believe(Graded *graded, int length, const Heard *heard, const float *states,
                      int count, Belief *beliefs);
/* As a Listener's. For LIST_WHOLE it forms beliefs about the whole words, and lists none. */
Status graded_judge(Listener *listener, Rows *rows, Range range);
/* With its prior, on the word's owner alone. */
double graded_probability(const Listener *listener, const Percept *percept, int word);
