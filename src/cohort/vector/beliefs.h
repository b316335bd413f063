/* The vector loops of the graded listeners. */
#pragma once

#include "kernels/kernels.h"

typedef struct {
  const float *rows; /* `stride` apart */
  int count;
} Vectors;

/* Of terms exp(strength - highest). */
typedef struct {
  double highest, total;
  double weighted; /* the sum of each term times its log */
} Terms;

struct BeliefKernels {
  /* products[state][word]. Unlike the BLAS's, a product has the same bits wherever its word and its
     state stand, and so on any number of ranks. `scratch` has room for the states, rounded up to
     4 x LANES. */
  void (*multiply)(Vectors states, Vectors weights, int stride, float *scratch, float *products);
  /* A strength is a score plus its prior, unless those are NULL. A negligible term is 0. `terms` is
     aligned, with room for a whole number of LANES. */
  Terms (*exponentiate)(const float *scores, const double *priors, int count, float *terms);
};
KERNEL_TABLE(BeliefKernels, belief_kernels)

static inline const struct BeliefKernels *belief_kernels(void) {
  return belief_kernels_in(kernel_set);
}
