/* Presents whole sequences, many side by side. When it segments, it follows the paper: if the
   active set is empty or not a subset of the last one, a word has ended, so it resets the field and
   presents the phone again. Without noise, sequences share the states that they have in common. */
#pragma once

#include "cohort/screen.h"

enum { LONGEST_SEQUENCE = 2000 };

typedef struct {
  GArray *sounds; /* of Sound, end to end */
  GArray *ends;   /* of int */
} Sequences;

Sequences sequences_create(void);
void sequences_clear(Sequences *sequences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sequences, sequences_clear)
static inline Range sequence_at(const Sequences *sequences, int index) {
  const int first = index ? g_array_index(sequences->ends, int, index - 1) : 0;
  return (Range){first, g_array_index(sequences->ends, int, index) - first};
}
void sequences_add_phones(Sequences *sequences, const int *phones, int count);
/* Ends the sequence being added. */
void sequences_end(Sequences *sequences);

typedef struct {
  int row, word;
  float margin; /* score less threshold */
} Activation;

/* The outcome of one sound. */
typedef struct {
  int sequence, position;
  bool boundary; /* a word ended before it */
  const float *state;
  const Activation *active; /* on the first rank if they were asked for, by word */
  int active_count;
} Percept;

typedef struct {
  Topology *topology;
  const Field *field;
  const OutputLayer *layer;
  Stages *stages;
  InputNoise noise;
  bool segment, list_active;
  /* Called on the first rank, in order. */
  Status (*report)(const Percept *percept, void *context);
  void *context;
} Listener;

/* Collective. */
Status listener_hear(const Listener *listener, const Sequences *sequences);
