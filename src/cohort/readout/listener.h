/* Presents whole sequences, many side by side. When it segments, it follows the paper: where a word
   has ended, it resets the field and presents the phone again. Without noise, sequences share the
   states that they have in common. */
#pragma once

#include "cohort/input/sequences.h"
#include "cohort/network.h"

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
} Percept;

typedef struct {
  CohortNetwork *network;
  InputNoise noise;
  bool segment, list_active;
  /* Called on every rank, in order. */
  Status (*report)(const Percept *percept, void *context);
  void *context;
} Listener;

/* Collective. Thresholds that were set for clean states would leave nothing active under noise or
   after a blend, so such sequences are judged at each word's zero instead. */
Status listener_hear(const Listener *listener, const Sequences *sequences);
