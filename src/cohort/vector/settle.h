/* The vector loop that settles the field. */
#pragma once

#include <math.h>

#include "kernels/kernels.h"

enum { WIDEST_RADIUS = 24, LARGEST_SIDE = 128 };

/* u += rate * (-u + near * a - far * a + bias), a = clip(u, 0, 1), on a torus. Each of `near` and
   `far` is one half of a symmetric filter that is applied along both axes. */
typedef struct {
  int side, near_radius, far_radius, step_limit;
  float near[WIDEST_RADIUS + 1], far[WIDEST_RADIUS + 1];
  float rate, bias, tolerance;
} Dynamics;

/* A unit whose u is this keeps it at every step, and has an activity and a state of 0. */
static const float DEAD_UNIT = NAN;

/* The widest radius, in whole vectors. */
enum { SETTLE_MARGIN = 2 * LANES };

static inline size_t settle_scratch(size_t side) {
  return (side + LANES) * (4 * side + 4 * (size_t)WIDEST_RADIUS) + 2 * side * SETTLE_MARGIN;
}

struct SettleKernels {
  /* u = retention x state. They may be the same. */
  void (*retain)(float *u, float retention, const float *state, int width);
  /* Settles each row from its u and leaves F = max(u, 0) / (1 + max(u, 0)) there. Returns how many
     reached the step limit. `scratch` has settle_scratch floats. */
  int (*settle)(const Dynamics *dynamics, float *states, size_t stride, int count, float *scratch);
};
KERNEL_TABLE(SettleKernels, settle_kernels)
static inline const struct SettleKernels *settle_kernels(void) {
  return settle_kernels_in(kernel_set);
}
