/* A softmax tells words apart, but not a word from what is no word: a field that is driven hard one
   way gives some word a high score. So the state is compared with the one that the word leaves when
   it is heard right. Each rank finds the same values by itself. */
#pragma once

#include "cohort/network/network.h"

/* Fills in the state in which the word ends when it is heard right, but for the noise. */
void word_end(const CohortNetwork *network, int word, InputNoise noise, float *state);
double squared_distance(const float *one, const float *other, int units);
/* Euclidean, from the state in which the word ends when it is heard right. */
double distance_from_word(const CohortNetwork *network, const float *state, int word);
/* The root mean square of that distance from other words, over a sample of the lexicon. Infinite if
   there is no other word. */
double distance_between_words(const CohortNetwork *network);
/* The farthest that this noise takes any of a sample of tokens from its word. */
double distance_by_noise(const CohortNetwork *network, InputNoise noise);
