#include "cohort/vector/softmax.h"

#include "cohort/vector/bytes.h"

enum { TILE_WORDS = WIDTH == 16 ? 6 : 4, TILE_VECTORS = WIDTH == 16 ? 4 : 2 };
static const float LOG2_E = 1.44269504F;

static Coarse coarsen(int8_t *restrict levels, const float *restrict values, int width, int peak) {
  const float largest = peak_of(values, width);
  const float scale = largest / (float)peak, inverse = (float)peak / largest;
  int sum = 0, square = 0;
#pragma omp simd reduction(+ : sum, square)
  for (int at = 0; at < width; at++) {
    const int level = (int)((values[at] * inverse + ROUNDER) - ROUNDER);
    levels[at] = (int8_t)level;
    sum += level;
    square += level * level;
  }
  return (Coarse){.scale = scale, .level_sum = sum, .square = scale * scale * (float)square};
}

static void pack_state(Batch *batch, int state, const int8_t *levels) {
  uint8_t *out =
      batch->packed + (size_t)(state / LANES) * LANES * batch->width + (size_t)(state % LANES) * 4;
  for (size_t at = 0; at < (size_t)batch->width; at += 4) {
    uint32_t four = 0;
    memcpy(&four, levels + at, sizeof four);
    four = (four & 0x7f7f7f7fU) ^ 0x40404040U; /* adds STATE_OFFSET to each */
    memcpy(out + at * LANES, &four, sizeof four);
  }
}

static int dot_levels(const int8_t *one, const int8_t *other, int width) {
  int sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int at = 0; at < width; at++) sum += one[at] * other[at];
  return sum;
}

static void add_levels(float *restrict values, float factor, const int8_t *restrict levels,
                       int width) {
#pragma omp simd
  for (int at = 0; at < width; at++) values[at] += factor * (float)levels[at];
}

/* exp(x) to within 0.3%, and at most HIGHEST_ODDS. */
INLINE Floats rough_odds(Floats x) {
  const Floats power = larger(x * LOG2_E, splat(-60));
  const Floats shifted = smaller(power, splat(60)) + ROUNDER;
  const Floats rest = smaller(power, splat(60)) - (shifted - ROUNDER);
  const Floats near_one = fused(fused(splat(0.2402F), rest, splat(0.7035F)), rest, splat(1));
  return smaller((Floats)((Bits)near_one + ((Bits)shifted << 23)), splat(HIGHEST_ODDS));
}

/* The odds so far are at most the total, so no pair is passed over that the total would let in. */
INLINE Draw *weigh(Batch *batch, const Contender *contenders, int count, int vector,
                   const Ints *sums, Draw *draws) {
  const Floats scales = ((Floats *)batch->scales)[vector];
  const Floats references = ((Floats *)batch->references)[vector];
  Floats *so_far = (Floats *)batch->odds_so_far + vector;
  const Floats bars = 0.98F * ((Floats *)batch->bars)[vector] * larger(*so_far, splat(1));
  Ints units = {0};
  for (int w = 0; w < count; w++) {
    const Contender *word = &contenders[w];
    const Floats product = __builtin_convertvector(
        sums[(size_t)w * TILE_VECTORS] - STATE_OFFSET * word->coarse.level_sum, Floats);
    const Floats odds =
        rough_odds(fused(product * word->coarse.scale, scales, word->bias - references));
    const Bits bits = (((Bits *)batch->lots)[vector] ^ word->lot) * 0x9e3779b1U;
    const Floats chances = __builtin_convertvector((Ints)(bits >> 8 | 1), Floats) * 0x1p-24F;
    units += __builtin_convertvector(fused(odds, splat(ODDS_UNIT), chances), Ints);
    for (unsigned over = lane_bits(odds > chances * bars); over; over &= over - 1) {
      const int lane = __builtin_ctz(over);
      *draws++ = (Draw){.word = word->word,
                        .state = vector * WIDTH + lane,
                        .odds = odds[lane],
                        .chance = chances[lane]};
    }
  }
  *so_far += __builtin_convertvector(units, Floats) * (1.0F / ODDS_UNIT);
  int64_t *totals = batch->totals + (size_t)vector * WIDTH;
#pragma omp simd
  for (int lane = 0; lane < WIDTH; lane++) totals[lane] += units[lane];
  return draws;
}

/* Up to TILE_WORDS contenders, against the states of TILE_VECTORS vectors from `first`. */
static void __attribute__((noinline))
multiply_tile(const Batch *batch, const Contender *contenders, int count, int first, Ints *out) {
  const size_t width = batch->width;
  const int8_t *weights[TILE_WORDS];
  const Ints *states[TILE_VECTORS];
  Ints sum[TILE_WORDS][TILE_VECTORS];
  UNROLL
  for (int w = 0; w < TILE_WORDS; w++) {
    weights[w] = contenders[w < count ? w : 0].levels;
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) sum[w][v] = (Ints){0};
  }
  UNROLL
  for (int v = 0; v < TILE_VECTORS; v++)
    states[v] =
        (const Ints *)(batch->packed + (first + v) / PARTS * width * LANES) + (first + v) % PARTS;
  for (size_t at = 0; at < width; at += 4) {
    UNROLL
    for (int w = 0; w < TILE_WORDS; w++) {
      int32_t four = 0;
      memcpy(&four, weights[w] + at, sizeof four);
      UNROLL
      for (int v = 0; v < TILE_VECTORS; v++)
        sum[w][v] = add_dot4(sum[w][v], states[v][at / 4 * PARTS], (Ints){0} + four);
    }
  }
  UNROLL
  for (int w = 0; w < TILE_WORDS; w++) {
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) *out++ = sum[w][v];
  }
}

static int contend(Batch *batch, const Contender *contenders, int count, Draw *draws) {
  Draw *end = draws;
  for (int first = 0; first * WIDTH < batch->count; first += TILE_VECTORS)
    for (int w = 0; w < count; w += TILE_WORDS) {
      const int words = count - w < TILE_WORDS ? count - w : TILE_WORDS;
      Ints sums[TILE_WORDS * TILE_VECTORS];
      multiply_tile(batch, contenders + w, words, first, sums);
      for (int v = 0; v < TILE_VECTORS; v++)
        end = weigh(batch, contenders + w, words, first + v, sums + v, end);
    }
  return (int)(end - draws);
}

const struct SoftmaxKernels IN_SET(softmax_kernels) = {.coarsen = coarsen,
                                                       .pack_state = pack_state,
                                                       .dot_levels = dot_levels,
                                                       .add_levels = add_levels,
                                                       .contend = contend};
