#include "cohort/vector/adam.h"

#include "kernels/vector/vector.h"

#define SCALE 0x1p26F

static void collect(int32_t *total, float *gradient, float factor, int count) {
  for (int i = 0; i < count; i += WIDTH) {
    const Floats scaled = *(Floats *)(gradient + i) * (factor * SCALE);
    const Floats clipped = smaller(larger(scaled, splat(-SCALE)), splat(SCALE));
    *(Ints *)(total + i) += __builtin_convertvector(clipped, Ints);
    *(Floats *)(gradient + i) = splat(0);
  }
}

static void update(float *weights, float *means, float *squares, int32_t *total, AdamStep step,
                   int count) {
  for (int i = 0; i < count; i += WIDTH) {
    /* The small term keeps the moments of an unused weight clear of denormal numbers. */
    const Floats slope = __builtin_convertvector(*(Ints *)(total + i), Floats) + 1e-9F;
    Floats *mean = (Floats *)(means + i), *square = (Floats *)(squares + i);
    Floats *weight = (Floats *)(weights + i);
    *mean = step.mean_kept * *mean + (1 - step.mean_kept) * slope;
    *square = step.square_kept * *square + (1 - step.square_kept) * (slope * slope);
    *weight = step.weight_kept * *weight - step.rate * *mean / (square_root(*square) + 1);
    *(Ints *)(total + i) = (Ints){0};
  }
}

const struct AdamKernels IN_SET(adam_kernels) = {.collect = collect, .update = update};
