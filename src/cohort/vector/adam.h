/* Adam (Kingma & Ba 2015) with decoupled weight decay, on gradients that are summed as whole
   numbers so that the order of the sum does not matter. */
#pragma once

#include "kernels/kernels.h"

typedef struct {
  float rate;        /* with the correction for the moments' start at 0 */
  float weight_kept; /* 1 less the decay */
  float mean_kept, square_kept;
} AdamStep;

struct AdamKernels {
  /* Adds the gradient, times `factor` and clipped at 1, to a total of at most 16 such, and leaves
     it at 0. */
  void (*collect)(int32_t *total, float *gradient, float factor, int count);
  /* Leaves the total at 0. */
  void (*update)(float *weights, float *means, float *squares, int32_t *total, AdamStep step,
                 int count);
};
KERNEL_TABLE(AdamKernels, adam_kernels)
static inline const struct AdamKernels *adam_kernels(void) { return adam_kernels_in(kernel_set); }
