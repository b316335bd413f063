/* The `softmax` decoder: a softmax over words, trained on a stream of misheard tokens. Every state
   along a token is an example of its word, and all words are equally frequent. */
#pragma once

#include "cohort/network/network.h"

/* Collective. */
Status softmax_train(CohortNetwork *network);

/* How many states the whitening is estimated from. */
static inline int whitening_sample(int units) { return MIN(8 * units, (1 << 26) / units); }
