/* A state's profile is the scores that it gives a sample of the lexicon. Profiles weigh a word's
   first phones as the decoder does, where the states themselves mostly differ by their last. */
#pragma once

#include "cohort/network/network.h"

enum { PROFILE_WORDS = 128 };

typedef struct {
  const CohortNetwork *network;
  int count;               /* of words in the sample */
  float *weights;          /* theirs, on every rank */
  GPtrArray *clean;        /* each word's profile when it is heard right, or NULL until needed */
  double spacing;          /* the root mean square distance between two of those */
  double mean_clean_score; /* of the sample */
} Profiles;

/* Collective. After it, each rank finds the same values by itself. */
Profiles profiles_create(const CohortNetwork *network);
void profiles_clear(Profiles *profiles);

void profile_of_state(const Profiles *profiles, const float *state, float *profile);
/* From the word's clean profile, in units of the spacing. */
double profile_distance(Profiles *profiles, const float *profile, int word);
