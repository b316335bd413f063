/* The vector loops of both models. One source is compiled for each instruction set, with a fixed
   order of operations, so every set gives the same bits. Widths and strides are multiples of LANES
   floats, and arrays are aligned to 64 bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LANES = 16 };

/* The units that are on in a binary layer.  */
typedef struct {
  uint16_t *units;
  int count;
} Active;

enum { SEGMENT = 32, MOST_SPANNED = 128 };

/* Neighbouring units of one segment that are on in one image. */
typedef struct {
  uint16_t image;
  uint8_t first, end;
} Span;

typedef struct {
  _Alignas(64) uint32_t bits[MOST_SPANNED]; /* for each image, its units that are on */
  int first, end;                           /* the units that any image has on lie between these */
  int count;
  Span spans[MOST_SPANNED * SEGMENT / 2];
} Segment;

/* A binary layer in up to MOST_SPANNED images. */
typedef struct {
  int segment_count, images;
  Segment *segments;
} Spans;

/* Sixteen xoshiro128+ generators (Blackman & Vigna 2021) side by side. */
typedef struct {
  _Alignas(64) uint32_t words[4][LANES];
} Noise;

/* Element (i, k) is at data[i * row_step + k * column_step]. */
typedef struct {
  const float *data;
  int row_step, column_step;
} Strided;

enum { WIDEST_RADIUS = 24, LARGEST_SIDE = 128 };

/* u += rate * (-u + near * a - far * a + bias), a = clip(u, 0, 1), on a torus. Each of `near` and
   `far` is one half of a symmetric filter that is applied along both axes. */
typedef struct {
  int side, near_radius, far_radius, step_limit;
  float near[WIDEST_RADIUS + 1], far[WIDEST_RADIUS + 1];
  float rate, bias, tolerance;
} Dynamics;

/* An 8-bit state holds round(STATE_LEVELS * F): seven bits, so that AVX2 cannot saturate. */
enum { STATE_LEVELS = 127 };

/* What rounding did to a vector v, giving r. */
typedef struct {
  float scale;     /* r = scale * integers */
  float length;    /* |v| for weights; |r - centre| for states */
  float error;     /* |v - r| */
  float error_sum; /* sum of v - r */
} Rounding;

typedef struct {
  int row, word, sum;
} Hit;

typedef struct {
  const char *name;

  /* From `words` of bits for each image. A list needs room for LANES more than its units. */
  void (*list_units)(Active *lists, const uint32_t *bits, int words, int batch);
  /* out[b] = bias + the rows of `weights` that in[b] lists. */
  void (*sum_rows)(float *out, const float *bias, const float *weights, int width, const Active *in,
                   int batch);
  /* Adds changes[b] to the rows that in[b] lists. */
  void (*add_to_rows)(float *weights, int width, const Active *in, const float *changes, int batch);
  /* The same three for many images at once. */
  void (*find_spans)(Spans *spans, const uint32_t *bits, int words, int count);
  void (*sum_spans)(float *out, const float *bias, const float *weights, int width,
                    const Spans *spans);
  void (*add_to_spans)(float *weights, int width, const Spans *spans, const float *changes);
  /* out[a][b], MOST_SPANNED a row, = 1 + the units on in both, for each b in an earlier batch. */
  void (*overlaps)(float *out, const Spans *spans, int batch);
  /* c (m x n) += a (m x k) b (k x n). */
  void (*multiply_add)(float *c, Strided a, const float *b, int m, int n, int k);
  /* out[b][i] = x[b] . weights[i] for a multiple of LANES rows. */
  void (*dot_rows)(float *out, const float *x, const float *weights, int rows, int width,
                   int batch);
  /* Writes rows x columns as columns x rows. */
  void (*transpose)(float *out, const float *in, int rows, int columns);
  void (*add_scaled)(float *y, float factor, const float *x, int count);

  void (*logistic)(float *z, int count);
  /* e *= y (1 - y) */
  void (*times_slope)(float *e, const float *y, int count);
  /* Turns on each of the first `units` of z[b] with probability logistic(z). Writes them as bits,
     each image's `words` after the last's, and replaces z with 1 or 0. */
  void (*sample)(float *z, int width, int units, uint32_t *bits, int words, int batch,
                 Noise *noise);
  /* Turns on each unit with its own chance, which is padded to a multiple of LANES. */
  void (*draw_bits)(const float *chances, int units, uint32_t *bits, Noise *noise);
  /* Adds `amount` to the value of each unit that is on. */
  void (*add_where_on)(float *values, float amount, const uint32_t *bits, int words);
  /* Adds `rate` to a unit's value for each of the first `batch` images that has it on, and takes it
     off for each of the next `batch`. */
  void (*add_contrast)(float *values, float rate, const uint32_t *bits, int words, int batch);
  /* Adds Gaussian noise to any count of values. */
  void (*add_gaussian)(float *values, int count, float deviation, Noise *noise);

  /* Settles each row from its u and leaves F = max(u, 0) / (1 + max(u, 0)) there. Returns how many
     reached the step limit. `scratch` has settle_scratch floats. */
  int (*settle)(const Dynamics *dynamics, float *states, size_t stride, int count, float *scratch);

  Rounding (*round_state)(uint8_t *out, const float *state, int width, float centre);
  /* Writes one word into `packed`, which is laid out [word / LANES][unit / 4][word % LANES][4]. */
  Rounding (*round_weights)(int8_t *packed, int word, const float *weights, int width);
  /* Lists the pairs of a row and a word whose 8-bit product exceeds the word's cutoff. `words` is
     a multiple of LANES, and `hits` has room for every pair. */
  int (*screen)(const uint8_t *states, int width, const int *rows, int row_count,
                const int8_t *packed, int words, const int *cutoffs, Hit *hits);
  /* out[i][j] = rows[i] . rows[j], with room for whole groups of four. Like a BLAS, and unlike the
     other kernels, it rounds differently in each set. */
  void (*gram)(float *out, int out_stride, const float *const *rows, int count, int width);
  /* Accumulated in double precision. */
  double (*dot)(const float *x, const float *y, int width);
} Kernels;

static inline size_t settle_scratch(int side) {
  return (size_t)LANES * (3 * (size_t)side * (side + 1) + side + 2 * (size_t)WIDEST_RADIUS);
}
