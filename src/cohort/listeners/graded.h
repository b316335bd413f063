/* What the listeners with beliefs share. A word is active if it explains what was heard at least a
   twentieth as well as the best word does, whatever their priors. The response is the likeliest
   word after the silence, unless it fits so badly that what was heard is junk. Nothing is told a
   length. */
#pragma once

#include "cohort/listeners/listener.h"

enum { SCORED_AT_ONCE = 256 };

/* How well a word accounts for what was heard. */
typedef struct {
  double evidence; /* 0 if it was heard right, and less the more it differs */
  bool is_junk;
} WordFit;

typedef struct Graded Graded;
struct Graded {
  Listener listener;
  Variants variants;
  /* Called on every rank. Scores this rank's pronunciations on each of `count` steps, at most
     SCORED_AT_ONCE. The steps' states lie end to end, and so do their scores. */
  Status (*multiply)(Graded *graded, const Heard *heard, const float *states, int count,
                     float *scores);
  /* Of any pronunciation after the silence, alike on every rank. */
  WordFit (*fit)(Graded *graded, const Percept *end, Choice choice);
};

/* Fills in the common parts. */
void graded_begin(Graded *graded, CohortNetwork *network);
void graded_clear(Graded *graded);
/* As a Listener's. It lists a word once, and only for LIST_ACTIVE. */
Status graded_judge(Listener *listener, Rows *rows, Range range);
static inline const Variants *graded_variants(const Listener *listener) {
  return &((const Graded *)listener)->variants;
}
/* Whether an answer is any pronunciation of the word that was spoken. */
static inline bool graded_names(const Listener *listener, int answer, int spoken) {
  return pronunciations_include(variants_of_word(graded_variants(listener), spoken), answer);
}
/* This rank's part of a word's probability. */
double graded_probability(const Listener *listener, const Percept *percept, Pronunciations word);
