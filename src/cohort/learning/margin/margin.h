/* The `margin` decoder: the paper's single layer, solved directly. A word's unit is first solved
   for its own states and its nearest neighbours in the lexicon. Then it is scored on every state.
   Nearly always that proves it; otherwise the offenders join its working set, and it goes round
   again. */
#pragma once

#include "cohort/field/twins.h"
#include "cohort/learning/exact/learner.h"
#include "cohort/learning/margin/whitened.h"
#include "cohort/prefixes/neighbours.h"

/* What chooses and weighs the examples. None of it has a part in decoding. */
typedef struct {
  const Whitening *whitening;
  const SharedRows *whitened;
  Neighbours *neighbours;
  const Twins *twins;
} Guides;

Status train_margin(const Learner *learner, const Guides *guides, WordQueue *queue);
