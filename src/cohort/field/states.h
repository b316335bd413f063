/* Settled states. The ranks of a run divide the settling, and each node holds the results once:
   exactly, less the zeros, and rounded to a byte for each unit. */
#pragma once

#include "cohort/field/field.h"
#include "cohort/run/stages.h"
#include "cohort/vector/screen.h"
#include "linalg/shared_rows.h"

enum { AT_REST = -1 };

/* A sound presented to the state that an earlier step left. */
typedef struct {
  int parent;
  Sound sound;
} Step;

typedef GArray Steps;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, g_array_unref)

static inline Steps *steps_create(void) { return g_array_new(FALSE, FALSE, sizeof(Step)); }
static inline void steps_destroy(Steps *steps) { g_array_unref(steps); }
static inline int steps_count(const Steps *steps) { return (int)steps->len; }
static inline const Step *steps_at(const Steps *steps, int i) {
  return &g_array_index(steps, Step, i);
}
static inline int steps_add(Steps *steps, int parent, Sound sound) {
  return (int)g_array_append_vals(steps, &(Step){parent, sound}, 1)->len - 1;
}

/* Gaussian noise on the input of each step, drawn from the stream `first_index` + its row. */
typedef struct {
  double deviation;
  RunKey key;
  Purpose purpose;
  uint64_t first_index;
} InputNoise;

typedef struct {
  const Field *field;
  SharedRows *packed, *starts; /* the exact states end to end, and the byte at which each starts */
  SharedRows *rounded;
  struct Unpacked *latest; /* of states_row */
  int capacity, count, unsettled;
  /* Over all rounded states r: the largest |state - r| and |r - centre|. */
  float centre, worst_error, worst_length, worst_rough_error;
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
