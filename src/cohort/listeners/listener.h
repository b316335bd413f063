/* Presents whole sequences, many side by side. When it segments, it follows the paper: where a word
   has ended, it resets the field and presents the phone again. Without noise, sequences share the
   states that they have in common.

   With a graded decoder, a word is active if it explains what was heard at least a twentieth as
   well as the best word does, whatever their priors. */
#pragma once

#include "cohort/input/utterances.h"
#include "cohort/listeners/beliefs.h"

typedef struct {
  int row, word;
  float margin; /* score less threshold */
} Activation;

/* The outcome of one sound. */
typedef struct {
  int sequence, position;
  bool boundary; /* a word ended before it */
  const float *state;
  const OutputLayer *layer; /* with the thresholds that it was judged by */
  const Activation *active; /* on the first rank if they were asked for, by word */
  int active_count;
  /* Of a graded decoder, or else NULL: now, and after the sequence's last sound. */
  const Belief *belief, *last_belief;
} Percept;

/* Whole words are as long as what was heard. A listener for those alone resets no field. It gives
   up a sequence once no word is active or, if it is graded, has beliefs about them in place of a
   list. */
typedef enum { LIST_NONE, LIST_ACTIVE, LIST_WHOLE } Listed;

typedef struct {
  CohortNetwork *network;
  InputNoise noise;
  const double *priors; /* for each word, or NULL */
  bool segment;
  const int *parse; /* or NULL. The field is reset where its words start. */
  Listed listed;
  /* Called on every rank, in order. */
  Status (*report)(const Percept *percept, void *context);
  void *context;
} Listener;

/* Collective. Thresholds that were set for clean states would leave nothing active under noise or
   after a blend, so such sequences are judged at each word's zero instead. */
Status listener_hear(const Listener *listener, const Sequences *sequences);
