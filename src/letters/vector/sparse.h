/* The vector loops of a binary layer that is held as lists of its active units. */
#pragma once

#include "kernels/kernels.h"

/* The units that are on in a binary layer.  */
typedef struct {
  uint16_t *units;
  int count;
} Active;

struct RowKernels {
  /* From `words` of bits for each image. A list needs room for LANES more than its units. */
  void (*list_units)(Active *lists, const uint32_t *bits, int words, int batch);
  /* out[b] = bias + the rows of `weights` that in[b] lists. */
  void (*sum_rows)(float *out, const float *bias, const float *weights, int width, const Active *in,
                   int batch);
  /* Adds changes[b] to the rows that in[b] lists. */
  void (*add_to_rows)(float *weights, int width, const Active *in, const float *changes, int batch);
  /* Adds `amount` to the value of each unit that is on. */
  void (*add_where_on)(float *values, float amount, const uint32_t *bits, int words);
  /* Adds `rate` to a unit's value for each of the first `batch` images that has it on, and takes it
     off for each of the next `batch`. */
  void (*add_contrast)(float *values, float rate, const uint32_t *bits, int words, int batch);
};
KERNEL_TABLE(RowKernels, row_kernels)
static inline const struct RowKernels *row_kernels(void) { return row_kernels_in(kernel_set); }
