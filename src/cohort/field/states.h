/* Settled states. The ranks of a run divide the settling, and each node holds the results once:
   exactly, less the zeros, and rounded to a byte for each unit. */
#pragma once

#include "cohort/field/field.h"
#include "cohort/run/stages.h"
#include "cohort/vector/screen.h"
#include "linalg/shared_rows.h"

/* Gaussian noise on the input of each step, drawn from the stream `first_index` + its row. */
typedef struct {
  double deviation;
  RunKey key;
  Purpose purpose;
  uint64_t first_index;
} InputNoise;

/* Adds it to the input `u` of a step. */
void input_noise_add(const InputNoise *noise, uint64_t row, const Field *field, float *u);

typedef struct {
  const Field *field;
  SharedRows *packed, *starts; /* the exact states end to end, and the byte at which each starts */
  SharedRows *rounded;
  struct Unpacked *latest; /* of states_row */
  int capacity, count, unsettled;
  float centre;
  Rounding worst; /* the largest of each measure, over all rounded states */
} States;

/* Collective. */
Status states_create(Topology *topology, const Field *field, int capacity, States **states);
void states_destroy(States *states);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(States, states_destroy)
/* Collective: appends a state for each step. A step's parent p is row `parent_offset` + p of
   `parents`, which may be these very states if parents come first. */
Status states_settle(States *states, const Step *steps, int count, const States *parents,
                     int parent_offset, InputNoise noise, Stages *stages);

/* Collective: appends `count` states, of which each rank gives its comm_share. */
void states_append(States *states, const float *own, int count);

/* Writes `stride` floats. */
void states_read(const States *states, int row, float *state);
/* The same, in a place that lasts until the next call for these states. */
const float *states_row(const States *states, int row);
