/* Vectors in seven bits and a scale, which is enough for whitened states, which only steer
 * training. */
#pragma once

#include "cohort/vector/screen.h"

enum { COARSE_LINE = 64 };

/* Of a vector that is kept as step x codes. */
typedef struct {
  float step;
  int code_sum;
  float square; /* of its length */
} Scale;

typedef struct {
  Scale scale;
  _Alignas(COARSE_LINE) int8_t codes[]; /* from -63 to 63, then zeros to the end of a line */
} Coarse;

static inline size_t coarse_bytes(int width) {
  return sizeof(Coarse) + (size_t)(width + COARSE_LINE - 1) / COARSE_LINE * COARSE_LINE;
}

/* Of such vectors end to end. */
static inline Coarse *coarse_row(const void *rows, size_t row, int width) {
  return (Coarse *)((const char *)rows + row * coarse_bytes(width));
}

struct CoarseKernels {
  /* `out` was zeroed. */
  void (*round)(Coarse *out, const float *vector, int width);
  /* y += factor x */
  void (*add_scaled)(float *y, float factor, const Coarse *x, int width);
  /* out[i] = x . rows[i] */
  void (*dots)(float *out, const Coarse *x, const Coarse *const *rows, int count, int width);
  /* out[i][j] = rows[i] . rows[j], with room for whole groups of four. */
  void (*gram)(float *out, int out_stride, const Coarse *const *rows, int count, int width);
};
KERNEL_TABLE(CoarseKernels, coarse_kernels)
static inline const struct CoarseKernels *coarse_kernels(void) {
  return coarse_kernels_in(byte_kernel_set());
}
