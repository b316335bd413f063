#include "cohort/vector/beliefs.h"

#include <math.h>

#include "kernels/vector/vector.h"

enum { TILE_WORDS = 6, TILE_VECTORS = WIDTH == 16 ? 4 : 2, TILE_STATES = TILE_VECTORS * WIDTH };
enum { CACHED_WORDS = 16 * TILE_WORDS };
/* Terms under exp(this) add less to the total than its rounding does. */
static const float NEGLIGIBLE = -30;

static int at_most(int count, int most) { return count < most ? count : most; }

/* The portable set may have to fuse in software, which is far too slow here. */
INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
  if (WIDTH > 4) return fused(a, b, c);
  return a * b + c;
}

/* `tile` is [unit][state]. Rows of the products are `weights.count` apart. */
static void multiply_tile(const Floats *tile, int states, Vectors weights, int first_word,
                          size_t stride, float *products) {
  const int words = at_most(weights.count - first_word, TILE_WORDS);
  const float *rows[TILE_WORDS];
  UNROLL
  for (int w = 0; w < TILE_WORDS; w++)
    rows[w] = weights.rows + (first_word + (w < words ? w : 0)) * stride;
  Floats sums[TILE_WORDS][TILE_VECTORS] = {0};
  for (size_t unit = 0; unit < stride; unit++) {
    UNROLL
    for (int w = 0; w < TILE_WORDS; w++) {
      UNROLL
      for (int v = 0; v < TILE_VECTORS; v++)
        sums[w][v] = multiply_add(tile[unit * TILE_VECTORS + v], splat(rows[w][unit]), sums[w][v]);
    }
  }
  _Alignas(Floats) float by_word[TILE_WORDS][TILE_STATES];
  UNROLL
  for (int w = 0; w < TILE_WORDS; w++) {
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) ((Floats *)by_word[w])[v] = sums[w][v];
  }
  for (size_t s = 0; s < (size_t)states; s++)
    for (int w = 0; w < words; w++) products[s * weights.count + first_word + w] = by_word[w][s];
}

static void multiply(Vectors states, Vectors weights, int width, float *scratch, float *products) {
  const size_t stride = width;
  for (size_t s = 0; s < (size_t)states.count; s++) {
    float *column = scratch + s / TILE_STATES * TILE_STATES * stride + s % TILE_STATES;
    for (size_t unit = 0; unit < stride; unit++)
      column[unit * TILE_STATES] = states.rows[s * stride + unit];
  }
  for (int block = 0; block < weights.count; block += CACHED_WORDS)
    for (int s = 0; s < states.count; s += TILE_STATES)
      for (int word = block; word < at_most(weights.count, block + CACHED_WORDS);
           word += TILE_WORDS)
        multiply_tile((const Floats *)(scratch + s * stride),
                      at_most(states.count - s, TILE_STATES), weights, word, stride,
                      products + (size_t)s * weights.count);
}

static Terms exponentiate(const float *scores, const double *priors, int count, float *terms) {
  const int vectors = (count + WIDTH - 1) / WIDTH;
  memcpy(terms, scores, count * sizeof(float));
  if (priors) {
#pragma omp simd
    for (int i = 0; i < count; i++) terms[i] += (float)priors[i];
  }
  for (int i = count; i < vectors * WIDTH; i++) terms[i] = -INFINITY;
  Floats *values = (Floats *)terms;
  Floats peaks = splat(-INFINITY), totals = {0}, weighted = {0};
  for (int v = 0; v < vectors; v++) peaks = larger(values[v], peaks);
  float highest = -INFINITY;
  for (int lane = 0; lane < WIDTH; lane++) highest = fmaxf(highest, peaks[lane]);
  for (int v = 0; v < vectors; v++) {
    const Ints counts = values[v] - highest > NEGLIGIBLE;
    const Floats exponents = choose(counts, values[v] - highest, splat(0));
    values[v] = choose(counts, exponential(exponents), splat(0));
    totals += values[v];
    weighted += values[v] * exponents;
  }
  Terms sums = {.highest = highest};
  for (int lane = 0; lane < WIDTH; lane++) {
    sums.total += totals[lane];
    sums.weighted += weighted[lane];
  }
  return sums;
}

const struct BeliefKernels IN_SET(belief_kernels) = {.multiply = multiply,
                                                     .exponentiate = exponentiate};
