#include "cohort/vector/packing.h"

#include "kernels/vector/vector.h"

static size_t pack(void *out, const float *state, int width) {
  uint16_t *masks = out;
  float *values = (float *)((char *)out + packed_bytes(width, 0));
  int count = 0;
  for (int group = 0; group < width; group += LANES) {
    unsigned mask = 0;
    for (int at = 0; at < LANES; at += WIDTH)
      mask |= lane_bits(*(const Ints *)(state + group + at) != 0) << at;
    masks[group / LANES] = (uint16_t)mask;
    UNROLL
    for (int i = 0; i < LANES; i++) {
      values[count] = state[group + i];
      count += (int)(mask >> i & 1);
    }
  }
  return packed_bytes(width, count);
}

static void unpack(float *state, const void *packed, int width) {
  const uint16_t *masks = packed;
  const float *values = (const float *)((const char *)packed + packed_bytes(width, 0));
  for (size_t at = 0; at < (size_t)width; at += WIDTH) {
    const unsigned bits = masks[at / LANES] >> at % LANES & ((1U << WIDTH) - 1);
    *(Floats *)(state + at) = expand(values, bits);
    values += __builtin_popcount(bits);
  }
}

const struct PackingKernels IN_SET(packing_kernels) = {.pack = pack, .unpack = unpack};
