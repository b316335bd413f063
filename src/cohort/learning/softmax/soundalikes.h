/* Each word's soundalikes: the words that take the field along the most similar course. They are
   its likeliest rivals, so training always scores them. A word's course is the sum of its whitened
   states when it is heard right, and two are compared by their cosine. */
#pragma once

#include "cohort/learning/softmax/byte_whitening.h"
#include "cohort/network/network.h"

enum { SOUNDALIKES = 64 };

/* Collective. Gives every rank SOUNDALIKES for each word, of which the first is as a rule the word
   itself. The lexicon must have that many. */
Status soundalikes_find(CohortNetwork *network, ByteWhitening *whitening, int **soundalikes);
