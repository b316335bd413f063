#include "cohort/vector/softmax.h"

#include "cohort/vector/bytes.h"

enum { TILE_WORDS = HAS_VNNI ? 6 : 4, TILE_VECTORS = HAS_VNNI ? 4 : 2 };
enum { GROUP_VECTORS = GROUP_STATES / WIDTH };
/* States have seven bits, so that AVX2 cannot saturate. They are packed with an offset. */
enum { STATE_PEAK = 63, STATE_OFFSET = 64 };
/* Without VNNI, the products of so many units are summed in 16 bits. Weights are rounded to fit
   that on every processor, so that all give the same bits. */
enum { RUN_UNITS = LANES * 2, HEAVIEST = INT16_MAX / (STATE_PEAK + STATE_OFFSET) };
static const float LOG2_E = 1.44269504F;

static Scale coarsen_weights(int8_t *codes, const float *weights, int width) {
  enum { ROOM = HEAVIEST - RUN_UNITS / 4 - 1 }; /* each weight may be rounded up by a half */
  const float peak = peak_of(weights, width),
              fitting = ROOM * peak / heaviest_half(weights, width, RUN_UNITS);
  return coarsen(codes, weights, width, peak, fitting < INT8_MAX ? fitting : INT8_MAX);
}

static void offset_codes(uint8_t *codes, size_t count) {
  for (Ints *some = (Ints *)codes; some < (Ints *)(codes + count); some++)
    *some = (*some & 0x7f7f7f7f) ^ 0x40404040; /* adds STATE_OFFSET to each byte */
}

static int dot_codes(const int8_t *one, const int8_t *other, int width) {
  int sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int at = 0; at < width; at++) sum += one[at] * other[at];
  return sum;
}

/* exp(x) to within 0.3%, and at most HIGHEST_ODDS. */
INLINE Floats rough_odds(Floats x) {
  const Floats power = larger(x * LOG2_E, splat(-60));
  const Floats shifted = smaller(power, splat(60)) + ROUNDER;
  const Floats rest = smaller(power, splat(60)) - (shifted - ROUNDER);
  const Floats near_one = fused(fused(splat(0.2402F), rest, splat(0.7035F)), rest, splat(1));
  return smaller((Floats)((Bits)near_one + ((Bits)shifted << 23)), splat(HIGHEST_ODDS));
}

/* With each state's codes, from the sums of a tile. */
INLINE Floats product_of(const ScoredWord *word, Ints sums) {
  return __builtin_convertvector(sums - STATE_OFFSET * word->scale.code_sum, Floats) *
         word->scale.step;
}

/* The odds so far are at most the total, so no pair is passed over that the total would let in. */
INLINE Draw *weigh(Batch *batch, const ScoredWord *scored, int count, int vector, const Ints *sums,
                   Draw *draws) {
  const Floats scales = ((Floats *)batch->scales)[vector];
  const Floats references = ((Floats *)batch->references)[vector];
  Floats *so_far = (Floats *)batch->odds_so_far + vector;
  const Floats floors = 0.98F * ((Floats *)batch->floors)[vector] * larger(*so_far, splat(1));
  Ints units = {0};
  for (int w = 0; w < count; w++) {
    const ScoredWord *word = &scored[w];
    const Floats product = product_of(word, sums[(size_t)w * TILE_VECTORS]);
    const Floats odds = rough_odds(fused(product, scales, word->bias - references));
    const Bits bits = (((Bits *)batch->seeds)[vector] ^ word->seed) * 0x9e3779b1U;
    const Floats chances = __builtin_convertvector((Ints)(bits >> 8 | 1), Floats) * 0x1p-24F;
    units += __builtin_convertvector(fused(odds, splat(ODDS_UNIT), chances), Ints);
    for (unsigned over = lane_bits(odds > chances * floors); over; over &= over - 1) {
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

typedef struct {
  const int8_t *weights[TILE_WORDS];
  const Ints *states[TILE_VECTORS];
} Tile;

INLINE Ints four_weights(const Tile *tile, int w, size_t at) {
  int32_t four = 0;
  memcpy(&four, tile->weights[w] + at, sizeof four);
  return (Ints){0} + four;
}

INLINE void add_in_32_bits(Ints sums[][TILE_VECTORS], const Tile *tile, size_t width) {
  for (size_t at = 0; at < width; at += 4) {
    UNROLL
    for (int w = 0; w < TILE_WORDS; w++) {
      UNROLL
      for (int v = 0; v < TILE_VECTORS; v++)
        sums[w][v] =
            add_dot4(sums[w][v], tile->states[v][at / 4 * PARTS], four_weights(tile, w, at));
    }
  }
}

INLINE void add_in_16_bits(Ints sums[][TILE_VECTORS], const Tile *tile, size_t first,
                           const size_t units) {
  Shorts halves[TILE_WORDS][TILE_VECTORS] = {0};
  UNROLL
  for (size_t unit = 0; unit < units; unit += 4) {
    const size_t at = first + unit;
    UNROLL
    for (int w = 0; w < TILE_WORDS; w++) {
      UNROLL
      for (int v = 0; v < TILE_VECTORS; v++) {
        const Shorts pairs = dot2(tile->states[v][at / 4 * PARTS], four_weights(tile, w, at));
        halves[w][v] = (Shorts)in_register((Ints)(halves[w][v] + pairs));
      }
    }
  }
  UNROLL
  for (int w = 0; w < TILE_WORDS; w++) {
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) sums[w][v] += add_halves(halves[w][v]);
  }
}

/* Up to TILE_WORDS words, against the states of TILE_VECTORS vectors from `first`. */
static void __attribute__((noinline)) multiply_tile(const Batch *batch, const ScoredWord *scored,
                                                    int count, int first, size_t width, Ints *out) {
  Tile tile;
  UNROLL
  for (int w = 0; w < TILE_WORDS; w++) tile.weights[w] = scored[w < count ? w : 0].codes;
  UNROLL
  for (int v = 0; v < TILE_VECTORS; v++)
    tile.states[v] =
        (const Ints *)batch_codes(batch, (size_t)(first + v) / PARTS * LANES) + (first + v) % PARTS;
  Ints sums[TILE_WORDS][TILE_VECTORS] = {0};
  if (HAS_VNNI) {
    add_in_32_bits(sums, &tile, width);
  } else {
    size_t at = 0;
    for (; at + RUN_UNITS <= width; at += RUN_UNITS) add_in_16_bits(sums, &tile, at, RUN_UNITS);
    if (at < width) add_in_16_bits(sums, &tile, at, LANES);
  }
  UNROLL
  for (int w = 0; w < TILE_WORDS; w++) {
    UNROLL
    for (int v = 0; v < TILE_VECTORS; v++) *out++ = sums[w][v];
  }
}

static void multiply(const Batch *batch, const ScoredWord *rows, int count, int length,
                     float *products) {
  const Floats *scales = (const Floats *)batch->scales;
  for (int row = 0; row < count; row += TILE_WORDS)
    for (int first = 0; first < GROUP_VECTORS; first += TILE_VECTORS) {
      const int words = count - row < TILE_WORDS ? count - row : TILE_WORDS;
      Ints sums[TILE_WORDS][TILE_VECTORS];
      multiply_tile(batch, rows + row, words, first, length, sums[0]);
      for (int w = 0; w < words; w++) {
        Floats *out = (Floats *)products + (size_t)(row + w) * GROUP_VECTORS + first;
        for (int v = 0; v < TILE_VECTORS; v++)
          out[v] = product_of(&rows[row + w], sums[w][v]) * scales[first + v];
      }
    }
}

static int add_odds(Batch *batch, int group, const ScoredWord *scored, int count, Draw *draws) {
  Draw *end = draws;
  for (int first = group * GROUP_VECTORS; first < (group + 1) * GROUP_VECTORS;
       first += TILE_VECTORS)
    for (int w = 0; w < count; w += TILE_WORDS) {
      const int words = count - w < TILE_WORDS ? count - w : TILE_WORDS;
      Ints sums[TILE_WORDS * TILE_VECTORS];
      multiply_tile(batch, scored + w, words, first, batch->width, sums);
      for (int v = 0; v < TILE_VECTORS; v++)
        end = weigh(batch, scored + w, words, first + v, sums + v, end);
    }
  return (int)(end - draws);
}

const struct SoftmaxKernels IN_SET(softmax_kernels) = {.coarsen_weights = coarsen_weights,
                                                       .offset_codes = offset_codes,
                                                       .dot_codes = dot_codes,
                                                       .multiply = multiply,
                                                       .add_odds = add_odds};
