#include "cohort/vector/beliefs.h"

#include <math.h>

#include "kernels/vector/vector.h"

enum { TILE_WORDS = 6, TILE_VECTORS = WIDTH == 16 ? 4 : 2, TILE_STATES = TILE_VECTORS * WIDTH };
enum { NARROW_WORDS = 8, CACHED_WORDS = 2 * NARROW_WORDS * TILE_WORDS };
/* Terms under exp(this) add less to the total than its rounding does. */
static const float NEGLIGIBLE = -30;

static int at_most(int count, int most) { return count < most ? count : most; }

/* The portable set may have to fuse in software, which is far too slow here. */
INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
  if (WIDTH > 4) return fused(a, b, c);
  return a * b + c;
}

/* The sums that are held in registers: for so many words, and so many vectors of states. */
typedef struct {
  int words, vectors;
} TileShape;

/* `tile` is [unit][state]. Rows of the products are `weights.count` apart. */
INLINE void multiply_tile(TileShape shape, const Floats *tile, int states, Vectors weights,
                          int first_word, size_t stride, float *products) {
  const int words = at_most(weights.count - first_word, shape.words);
  const float *rows[NARROW_WORDS];
  UNROLL
  for (int w = 0; w < shape.words; w++)
    rows[w] = weights.rows + (first_word + (w < words ? w : 0)) * stride;
  Floats sums[NARROW_WORDS][TILE_VECTORS] = {0};
  /* A narrow tile waits on memory, so it fetches the next one's weights as it goes. */
  const bool fetches = shape.vectors == 1 && first_word + 2 * shape.words <= weights.count;
  const float *next = rows[0] + (fetches ? shape.words * stride : 0);
  for (size_t unit = 0; unit < stride; unit++) {
    if (fetches) __builtin_prefetch(next + unit * shape.words, 0, 2);
    UNROLL
    for (int w = 0; w < shape.words; w++) {
      UNROLL
      for (int v = 0; v < shape.vectors; v++)
        sums[w][v] = multiply_add(tile[unit * shape.vectors + v], splat(rows[w][unit]), sums[w][v]);
    }
  }
  _Alignas(Floats) float by_word[NARROW_WORDS][TILE_STATES];
  UNROLL
  for (int w = 0; w < shape.words; w++) {
    UNROLL
    for (int v = 0; v < shape.vectors; v++) ((Floats *)by_word[w])[v] = sums[w][v];
  }
  for (size_t s = 0; s < (size_t)states; s++)
    for (int w = 0; w < words; w++) products[s * weights.count + first_word + w] = by_word[w][s];
}

INLINE void multiply_in_tiles(TileShape shape, Vectors states, Vectors weights, size_t stride,
                              float *scratch, float *products) {
  const int abreast = shape.vectors * WIDTH;
  for (size_t s = 0; s < (size_t)states.count; s++) {
    float *column = scratch + s / abreast * abreast * stride + s % abreast;
    for (size_t unit = 0; unit < stride; unit++)
      column[unit * abreast] = states.rows[s * stride + unit];
  }
  for (int block = 0; block < weights.count; block += CACHED_WORDS)
    for (int s = 0; s < states.count; s += abreast)
      for (int word = block; word < at_most(weights.count, block + CACHED_WORDS);
           word += shape.words)
        multiply_tile(shape, (const Floats *)(scratch + s * stride),
                      at_most(states.count - s, abreast), weights, word, stride,
                      products + (size_t)s * weights.count);
}

/* The steps of a single word would leave most of a usual tile empty. */
static void multiply(Vectors states, Vectors weights, int stride, float *scratch, float *products) {
  if (states.count <= WIDTH)
    multiply_in_tiles((TileShape){NARROW_WORDS, 1}, states, weights, stride, scratch, products);
  else
    multiply_in_tiles((TileShape){TILE_WORDS, TILE_VECTORS}, states, weights, stride, scratch,
                      products);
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
