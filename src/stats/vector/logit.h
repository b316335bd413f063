#pragma once

#include "kernels/kernels.h"

/* Each row has a value for `width` options, a multiple of LANES, and is aligned. */
struct LogitKernels {
  /* The weighted sum of the terms, or minus infinity where `barred` is not 0. Returns the largest.
   */
  float (*utilities)(const float *const *terms, const float *weights, int count,
                     const float *barred, int width, float *utilities);
  /* exp(utility - largest). Returns their sum. */
  double (*odds)(const float *utilities, float largest, int width, float *odds);
  /* The sum of odds x term. */
  double (*first_moment)(const float *odds, const float *term, int width);
  /* The sum of odds x (one - its centre) x (other - its centre). */
  double (*second_moment)(const float *odds, const float *one, float one_centre, const float *other,
                          float other_centre, int width);
  /* Counts the utilities that are above `level`, and those that equal it. */
  void (*rank)(const float *utilities, float level, int width, int *above, int *tied);
};
KERNEL_TABLE(LogitKernels, logit_kernels)
