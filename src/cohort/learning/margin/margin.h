/* The `margin` decoder: the paper's single layer, solved directly. A word's unit is first solved
   for its own states and its nearest neighbours in the lexicon. Then it is scored on every state.
   Nearly always that proves it; otherwise the offenders join its working set, and it goes round
   again. */
#pragma once

#include "cohort/network/network.h"

/* Collective. */
Status margin_train(CohortNetwork *network);
/* Chooses each word's clean threshold from the bounds that training proved. */
Status margin_choose_thresholds(CohortNetwork *network);
