/* The processor multiplies unsigned bytes with signed ones, so one side is lifted by 64, and 64
   times the other's sum is taken off again. */
#include "cohort/vector/coarse.h"

#include "cohort/vector/bytes.h"

enum { TOP_CODE = 63, LIFT = 64, COLUMNS = 4, GRAM_ROWS = WIDTH / COLUMNS };

typedef int8_t Codes __attribute__((vector_size(4 * WIDTH), may_alias));

static void round_vector(Coarse *out, const float *vector, int width) {
  out->scale = coarsen(out->codes, vector, width, peak_of(vector, width), TOP_CODE);
}

static void add_scaled(float *restrict y, float factor, const Coarse *restrict x, int width) {
  const float step = factor * x->scale.step;
  for (int i = 0; i < width; i++) y[i] += step * (float)x->codes[i];
}

/* Lane i * COLUMNS + j is the lifted product of a[i] and b[j]. Lanes are summed as integers, so
   that every set gives the same. */
INLINE Ints lifted_products(const Coarse *const *a, const Coarse *const *b, int width,
                            const int rows) {
  Ints sums[WIDTH] = {0};
  for (size_t at = 0; at < (size_t)width; at += sizeof(Codes)) {
    UNROLL
    for (int i = 0; i < rows; i++) {
      const Codes lifted = *(const Codes *)(a[i]->codes + at) + LIFT;
      UNROLL
      for (int j = 0; j < COLUMNS; j++) {
        Ints codes = *(const Ints *)(b[j]->codes + at);
        if (rows > 1) codes = in_register(codes);
        sums[i * COLUMNS + j] = add_dot4(sums[i * COLUMNS + j], (Ints)lifted, codes);
      }
    }
  }
  UNROLL
  for (int half = WIDTH / 2; half > 0; half /= 2) {
    UNROLL
    for (int i = 0; i < half; i++) {
      const Floats one = (Floats)sums[i], other = (Floats)sums[i + half];
      const Zipped pair = zip(one, other, half);
      sums[i] = (Ints)pair.low + (Ints)pair.high;
    }
  }
  return sums[0];
}

INLINE float product(int lifted, const Coarse *a, const Coarse *b) {
  return (float)(lifted - LIFT * b->scale.code_sum) * (a->scale.step * b->scale.step);
}

/* Four rows from `first`, of which those past the end stand in for none. */
INLINE void take_rows(const Coarse **out, const Coarse *const *rows, int first, int count) {
  UNROLL
  for (int k = 0; k < COLUMNS; k++) out[k] = rows[first + k < count ? first + k : count - 1];
}

static void dots(float *out, const Coarse *x, const Coarse *const *rows, int count, int width) {
  for (int j = 0; j < count; j += COLUMNS) {
    const Coarse *b[COLUMNS];
    take_rows(b, rows, j, count);
    const Ints lifted = lifted_products(&x, b, width, 1);
    for (int k = 0; k < COLUMNS && j + k < count; k++) out[j + k] = product(lifted[k], x, b[k]);
  }
}

static void gram(float *out, int out_stride, const Coarse *const *rows, int count, int width) {
  for (int i = 0; i < count; i += GRAM_ROWS)
    for (int j = 0; j <= i; j += COLUMNS) {
      const Coarse *a[COLUMNS], *b[COLUMNS];
      take_rows(a, rows, i, count);
      take_rows(b, rows, j, count);
      const Ints lifted = lifted_products(a, b, width, GRAM_ROWS);
      UNROLL
      for (size_t k = 0; k < WIDTH; k++) {
        const size_t row = i + k / COLUMNS, column = j + k % COLUMNS;
        const float value = product(lifted[k], a[k / COLUMNS], b[k % COLUMNS]);
        out[row * out_stride + column] = value;
        out[column * out_stride + row] = value;
      }
    }
}

const struct CoarseKernels IN_SET(coarse_kernels) = {
    .round = round_vector, .add_scaled = add_scaled, .dots = dots, .gram = gram};
