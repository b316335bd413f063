/* States and weights in eight bits, and their products, which only screen pairs for rescoring. */
#include "cohort/vector/screen.h"

#include "kernels/vector/vector.h"

enum { TILE_ROWS = WIDTH == 16 ? 6 : 4, TILE_VECTORS = WIDTH == 16 ? 4 : 2 };

typedef int8_t Bytes __attribute__((vector_size(WIDTH)));

INLINE float total(Floats v) {
  double sum = 0;
  for (int i = 0; i < WIDTH; i++) sum += v[i];
  return (float)sum;
}

INLINE Floats nearest_integer(Floats x) { return (x + ROUNDER) - ROUNDER; }
INLINE Bytes to_bytes(Floats x) {
  return __builtin_convertvector(__builtin_convertvector(x, Ints), Bytes);
}

static Rounding round_state(uint8_t *out, const float *state, int width, float centre) {
  const float scale = 1.0F / STATE_LEVELS;
  Floats length = {0}, error = {0};
  for (int at = 0; at < width; at += WIDTH) {
    const Floats exact = *(const Floats *)(state + at);
    const Floats levels = nearest_integer(exact * (float)STATE_LEVELS);
    const Floats offset = levels * scale - centre, lost = exact - levels * scale;
    const Bytes bytes = to_bytes(levels);
    memcpy(out + at, &bytes, sizeof bytes);
    length += offset * offset;
    error += lost * lost;
  }
  return (Rounding){scale, __builtin_sqrtf(total(length)), __builtin_sqrtf(total(error)), 0};
}

static Rounding round_weights(int8_t *packed, int word, const float *weights, int width) {
  Floats peaks = splat(1e-20F), length = {0}, error = {0}, error_sum = {0};
  for (int at = 0; at < width; at += WIDTH)
    peaks = larger(peaks, magnitude(*(const Floats *)(weights + at)));
  float peak = 0;
  for (int i = 0; i < WIDTH; i++) peak = peaks[i] > peak ? peaks[i] : peak;
  const float scale = peak / INT8_MAX, inverse = INT8_MAX / peak;
  int8_t *out = packed + (size_t)(word / LANES) * LANES * width + (size_t)(word % LANES) * 4;
  for (size_t at = 0; at < (size_t)width; at += WIDTH) {
    const Floats exact = *(const Floats *)(weights + at), levels = nearest_integer(exact * inverse);
    const Floats lost = exact - levels * scale;
    const Bytes bytes = to_bytes(levels);
    UNROLL
    for (size_t i = 0; i < WIDTH; i += 4)
      memcpy(out + (at + i) * LANES, (const int8_t *)&bytes + i, 4);
    length += exact * exact;
    error += lost * lost;
    error_sum += lost;
  }
  return (Rounding){scale, __builtin_sqrtf(total(length)), __builtin_sqrtf(total(error)),
                    total(error_sum)};
}

typedef struct {
  const uint8_t *states;
  const int8_t *packed;
  const int *cutoffs;
  size_t width;
} Operands;

/* Vectors `first` to `first + n` of the words, against up to TILE_ROWS rows. */
INLINE Hit *screen_tile(Operands in, const int *rows, int row_count, int first, Hit *hits,
                        const int n) {
  const uint8_t *states[TILE_ROWS];
  const Ints *weights[TILE_VECTORS];
  Ints sum[TILE_ROWS][TILE_VECTORS];
  UNROLL
  for (int r = 0; r < TILE_ROWS; r++) {
    states[r] = in.states + rows[r < row_count ? r : 0] * in.width;
    UNROLL
    for (int v = 0; v < n; v++) sum[r][v] = (Ints){0};
  }
  UNROLL
  for (int v = 0; v < n; v++)
    weights[v] =
        (const Ints *)(in.packed + (first + v) / PARTS * in.width * LANES) + (first + v) % PARTS;
  for (size_t at = 0; at < in.width; at += 4) {
    UNROLL
    for (int r = 0; r < TILE_ROWS; r++) {
      int32_t four = 0;
      memcpy(&four, states[r] + at, sizeof four);
      UNROLL
      for (int v = 0; v < n; v++)
        sum[r][v] = add_dot4(sum[r][v], (Ints){0} + four, weights[v][at / 4 * PARTS]);
    }
  }
  UNROLL
  for (int r = 0; r < TILE_ROWS; r++) {
    UNROLL
    for (int v = 0; v < n; v++) {
      unsigned over = lane_bits(sum[r][v] > ((const Ints *)in.cutoffs)[first + v]);
      if (__builtin_expect(!over, 1) || r >= row_count) continue;
      for (const Ints sums = sum[r][v]; over; over &= over - 1) {
        const int lane = __builtin_ctz(over);
        *hits++ = (Hit){rows[r], (first + v) * WIDTH + lane, sums[lane]};
      }
    }
  }
  return hits;
}

static int screen(const uint8_t *states, int width, const int *rows, int row_count,
                  const int8_t *packed, int words, const int *cutoffs, Hit *hits) {
  const Operands in = {states, packed, cutoffs, width};
  Hit *end = hits;
#define STEP(n)                                                                                    \
  for (int r = 0; r < row_count; r += TILE_ROWS)                                                   \
  end = screen_tile(in, rows + r, row_count - r, at, end, n)
  IN_BLOCKS(words / WIDTH, TILE_VECTORS, STEP)
#undef STEP
  return (int)(end - hits);
}

const struct ScreenKernels IN_SET(screen_kernels) = {
    .round_state = round_state, .round_weights = round_weights, .screen = screen};
