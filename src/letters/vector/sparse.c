/* Layers with binary input: a sum of weight rows forward, and a change to those rows alone. */
#include "letters/vector/sparse.h"

#include "kernels/vector/vector.h"

enum { BLOCK = 8 };

static void list_units(Active *lists, const uint32_t *bits, int words, int batch) {
  for (int b = 0; b < batch; b++, bits += words) {
    uint16_t *end = lists[b].units;
    for (int word = 0; word < words; word++) {
      const uint32_t on = bits[word];
      if (!on) continue;
      UNROLL
      for (int shift = 0; shift < SEGMENT; shift += 8) {
        const BitPositions units =
            bit_positions[on >> shift & 0xff] + (uint16_t)(word * SEGMENT + shift);
        memcpy(end + __builtin_popcount(on & ((1U << shift) - 1)), &units, sizeof units);
      }
      end += __builtin_popcount(on);
    }
    lists[b].count = (int)(end - lists[b].units);
  }
}

INLINE Bits bit_of_each_lane(void) {
  Bits own_bit;
  for (int lane = 0; lane < WIDTH; lane++) own_bit[lane] = 1U << lane;
  return own_bit;
}

static void add_where_on(float *values, float amount, const uint32_t *bits, int words) {
  const Bits own_bit = bit_of_each_lane();
  for (size_t word = 0; word < (size_t)words; word++) {
    UNROLL
    for (int v = 0; v < SEGMENT / WIDTH; v++)
      ((Floats *)(values + word * SEGMENT))[v] +=
          choose((own_bit << v * WIDTH & bits[word]) != 0, splat(amount), splat(0));
  }
}

static void add_contrast(float *values, float rate, const uint32_t *bits, int words, int batch) {
  const Bits own_bit = bit_of_each_lane();
  for (size_t word = 0; word < (size_t)words; word++) {
    Ints counts[SEGMENT / WIDTH] = {0};
    for (size_t b = 0; b < (size_t)batch; b++) {
      const uint32_t added = bits[b * words + word], taken = bits[(batch + b) * words + word];
      UNROLL
      for (int v = 0; v < SEGMENT / WIDTH; v++) /* a comparison that holds is -1 */
        counts[v] += ((own_bit << v * WIDTH & taken) != 0) - ((own_bit << v * WIDTH & added) != 0);
    }
    UNROLL
    for (int v = 0; v < SEGMENT / WIDTH; v++)
      ((Floats *)(values + word * SEGMENT))[v] += rate * __builtin_convertvector(counts[v], Floats);
  }
}

INLINE void sum_block(Floats *out, const Floats *bias, const Floats *weights, size_t step,
                      Active in, const int n) {
  Floats sum[BLOCK];
  UNROLL
  for (int v = 0; v < n; v++) sum[v] = bias[v];
#pragma GCC unroll 4
  for (int i = 0; i < in.count; i++) {
    const Floats *row = weights + in.units[i] * step;
    UNROLL
    for (int v = 0; v < n; v++) sum[v] += row[v];
  }
  UNROLL
  for (int v = 0; v < n; v++) out[v] = sum[v];
}

static void sum_rows(float *out, const float *bias, const float *weights, int width,
                     const Active *in, int batch) {
  const int step = width / WIDTH;
#define STEP(n)                                                                                    \
  for (int b = 0; b < batch; b++)                                                                  \
  sum_block((Floats *)(out + (size_t)b * width) + at, (const Floats *)bias + at,                   \
            (const Floats *)weights + at, step, in[b], n)
  IN_BLOCKS(step, BLOCK, STEP)
#undef STEP
}

/* Backwards, so that it starts on the rows that the forward pass left in the nearest cache. */
INLINE void add_one(Floats *weights, size_t step, Active in, const Floats *change, const int n) {
  Floats add[BLOCK];
  UNROLL
  for (int v = 0; v < n; v++) add[v] = change[v];
  for (int i = in.count - 1; i >= 0; i--) {
    Floats *row = weights + in.units[i] * step;
    UNROLL
    for (int v = 0; v < n; v++) row[v] += add[v];
  }
}

static void add_to_rows(float *weights, int width, const Active *in, const float *changes,
                        int batch) {
  const int step = width / WIDTH;
#define STEP(n)                                                                                    \
  for (int b = 0; b < batch; b++)                                                                  \
  add_one((Floats *)weights + at, step, in[b], (const Floats *)changes + (size_t)b * step + at, n)
  IN_BLOCKS(step, BLOCK, STEP)
#undef STEP
}

const struct RowKernels IN_SET(row_kernels) = {.list_units = list_units,
                                               .sum_rows = sum_rows,
                                               .add_to_rows = add_to_rows,
                                               .add_where_on = add_where_on,
                                               .add_contrast = add_contrast};
