/* Layers with binary input: a sum of weight rows forward, and a change to those rows alone. */
#include "kernels/vector/vector.h"

enum { BLOCK = 8, MARK_BITS = 64 };

INLINE void sum_block(Floats *out, const Floats *bias, const Floats *weights, size_t step,
                      Active in, const int n) {
  Floats sum[BLOCK];
  UNROLL
  for (int v = 0; v < n; v++) sum[v] = bias[v];
  for (int i = 0; i < in.count; i++) {
    const Floats *row = weights + in.units[i] * step;
    UNROLL
    for (int v = 0; v < n; v++) sum[v] += row[v];
  }
  UNROLL
  for (int v = 0; v < n; v++) out[v] = sum[v];
}

static void sum_rows(float *out, int out_stride, const float *bias, const float *weights, int width,
                     const Active *in, int batch) {
  const int step = width / WIDTH;
#define STEP(n)                                                                                    \
  for (int b = 0; b < batch; b++)                                                                  \
  sum_block((Floats *)(out + (size_t)b * out_stride) + at, (const Floats *)bias + at,              \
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

INLINE void add_marked(Floats *row, size_t step, uint64_t images, const Floats *change,
                       const int n) {
  Floats sum[BLOCK];
  UNROLL
  for (int v = 0; v < n; v++) sum[v] = row[v];
  for (; images; images &= images - 1) {
    const Floats *add = change + __builtin_ctzll(images) * step;
    UNROLL
    for (int v = 0; v < n; v++) sum[v] += add[v];
  }
  UNROLL
  for (int v = 0; v < n; v++) row[v] = sum[v];
}

/* Notes which images have each row on, so that a row is read and written once for all of them. */
static void add_batch(Floats *weights, int rows, int step, const Active *in, const Floats *change,
                      int batch, uint64_t *marks) {
  for (int b = 0; b < batch; b++) {
    const Active image = in[b];
    for (int i = 0; i < image.count; i++) marks[image.units[i]] |= (uint64_t)1 << b;
  }
  for (int first = 0; first < rows; first += MARK_BITS) {
    uint64_t used = 0;
    for (uint64_t i = 0; i < MARK_BITS; i++) used |= (uint64_t)(marks[first + i] != 0) << i;
    for (; used; used &= used - 1) {
      const size_t row = first + __builtin_ctzll(used);
#define STEP(n) add_marked(weights + row * step + at, step, marks[row], change + at, n)
      IN_BLOCKS(step, BLOCK, STEP)
#undef STEP
      marks[row] = 0;
    }
  }
}

static void add_to_rows(float *weights, int rows, int width, const Active *in, const float *change,
                        int batch, uint64_t *marks) {
  const int step = width / WIDTH;
  if (batch == 1) {
#define STEP(n) add_one((Floats *)weights + at, step, *in, (const Floats *)change + at, n)
    IN_BLOCKS(step, BLOCK, STEP)
#undef STEP
    return;
  }
  const int passes = (batch + MARK_BITS - 1) / MARK_BITS, each = (batch + passes - 1) / passes;
  for (int b = 0; b < batch; b += each)
    add_batch((Floats *)weights, rows, step, in + b, (const Floats *)change + (size_t)b * step,
              batch - b < each ? batch - b : each, marks);
}

void IN_SET(fill_sparse)(Kernels *table) {
  table->sum_rows = sum_rows;
  table->add_to_rows = add_to_rows;
}
