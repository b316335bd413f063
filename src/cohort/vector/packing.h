/* States without their zeros: a bit for each unit that is not zero, then the values of those. */
#pragma once

#include "kernels/kernels.h"

/* Unpacking may read this far past a packed state. */
enum { PACKING_OVERREAD = LANES * sizeof(float) };

static inline size_t packed_bytes(int width, int values) {
  return sizeof(float) * ((width + 31) / 32 + (size_t)values);
}

struct PackingKernels {
  /* Returns the bytes that it took. `out` has room for a state with no zero. */
  size_t (*pack)(void *out, const float *state, int width);
  void (*unpack)(float *state, const void *packed, int width);
};
KERNEL_TABLE(PackingKernels, packing_kernels)
static inline const struct PackingKernels *packing_kernels(void) {
  return packing_kernels_in(kernel_set);
}
