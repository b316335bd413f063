/* The states for which one word's unit is solved. */
#pragma once

#include "cohort/learning/exact/learner.h"
#include "cohort/learning/margin/dual.h"
#include "cohort/learning/margin/rivals.h"
#include "cohort/prefixes/neighbours.h"

/* What chooses and weighs the examples. None of it has a part in decoding. */
typedef struct {
  const Whitening *whitening;
  const SharedRows *whitened;
  Neighbours *neighbours;
  const Twins *twins;
} Guides;

typedef struct {
  Word word;
  int rounds; /* of scoring on every state */
  Rivals rivals;
  int count;
  Example examples[LARGEST_WORKING_SET];
} WorkingSet;

/* The most of a word's own states that join the set in one round. */
static inline int own_rows_in_a_round(const Word *word) { return MAX(word->length, 2 * RIVALS); }

/* Whether the word must be silent in a row: it is none of its own, nor a twin of one. */
bool is_rival(const Learner *learner, const Twins *twins, const Word *word, int row);

/* Begins the set of `set->word` with its own states and the neighbours that are most like them. */
Status working_set_start(WorkingSet *set, const Learner *learner, const Guides *guides);
/* Returns whether the row is new, and found room. */
bool working_set_add(WorkingSet *set, int row, float target);
/* If the set is large, drops the examples that have no weight. */
void working_set_prune(WorkingSet *set);
