/* Speaks every word from rest, a length at a time, and keeps only the states in which they end. */
#pragma once

#include "cohort/network/network.h"

enum { TOKENS_AT_ONCE = 1024 };

/* Some tokens of one length. */
typedef struct {
  int length, count;
  int words[TOKENS_AT_ONCE];
  uint64_t numbers[TOKENS_AT_ONCE]; /* among all tokens, for their draws */
  Sound *sounds;                    /* end to end */
  float *ends;
} Tokens;

typedef struct {
  Status (*visit)(const Tokens *tokens, void *context);
  void *context;
  int copies;           /* of each word */
  const double *totals; /* as in confusions.h, or NULL */
  InputNoise noise;
} Speaking;

/* All are collective. The first adds to this rank's count of unsettled states. */
Status words_speak(CohortNetwork *network, Speaking speaking, int *unsettled);
/* Each once, and heard right. That gives the network its clean_scores. Unless `ends` is NULL, it
   gets the last state of each of this rank's words. */
Status words_speak_clearly(CohortNetwork *network, float **ends);
