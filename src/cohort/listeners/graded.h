/* What the listeners with beliefs share. A word is active if it explains what was heard at least a
   twentieth as well as the best word does, whatever their priors. The response is the likeliest
   word after the silence, unless what was heard is junk to it. Nothing is told a length. */
#pragma once

#include "cohort/listeners/listener.h"

enum { SCORED_AT_ONCE = 256 };

typedef struct Graded Graded;
struct Graded {
  Listener listener;
  Variants variants;
  /* Called on every rank. Scores this rank's pronunciations on each of `count` steps, at most
     SCORED_AT_ONCE. The steps' states lie end to end, and so do their scores. */
  Status (*multiply)(Graded *graded, const Heard *heard, const float *states, int count,
                     float *scores);
  /* Of any pronunciation, after it has been heard right and has ended. */
  double (*clean_score)(const Graded *graded, int word);
  /* The score that it must exceed to be the response. */
  double (*junk_score)(const Graded *graded, Heard heard, int word);
};

/* Fills in the common parts. */
void graded_begin(Graded *graded, CohortNetwork *network);
void graded_clear(Graded *graded);
/* As a Listener's. It lists a word once, and only for LIST_ACTIVE. */
Status graded_judge(Listener *listener, Rows *rows, Range range);
/* This rank's part of a word's probability. */
double graded_probability(const Listener *listener, const Percept *percept, Pronunciations word);
