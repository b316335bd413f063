/* The vector loops that train the softmax, on states and weights in eight bits. */
#pragma once

#include "cohort/vector/coarse.h"

/* A word's odds are exp(score - reference), counted in whole parts of 1 / ODDS_UNIT so that their
   sum does not depend on its order. */
enum { ODDS_UNIT = 1 << 14, HIGHEST_ODDS = 1 << 14 };
/* The states of a group are scored against the same words. */
enum { GROUP_STATES = 64, BATCH_STATES = 8 * GROUP_STATES };

typedef struct {
  const int8_t *codes; /* of its weights */
  Scale scale;
  float bias;
  uint32_t seed; /* random bits, new in each batch */
  int word;
} ScoredWord;

/* Places past the count must have a scale of 0 and an infinite floor. */
typedef struct {
  _Alignas(64) float scales[BATCH_STATES];
  float references[BATCH_STATES]; /* the score of one of the state's words, on any rank */
  float floors[BATCH_STATES];     /* a smaller probability is raised to this, or dropped */
  uint32_t seeds[BATCH_STATES];
  float odds_so_far[BATCH_STATES];
  int64_t totals[BATCH_STATES]; /* of the odds, in units */
  int count, width;
  /* The Coarse rows of each LANES states, transposed in pieces of four bytes. */
  _Alignas(64) uint8_t packed[];
} Batch;

/* Of the LANES states from `first`: [unit / 4][state][4]. */
static inline uint8_t *batch_codes(const Batch *batch, size_t first) {
  return (uint8_t *)batch->packed + first * coarse_bytes(batch->width) + LANES * sizeof(Coarse);
}

/* A pair of a word and a state whose probability may turn out to exceed chance x floor. */
typedef struct {
  int word, state;
  float odds, chance; /* the chance is uniform on (0, 1) */
} Draw;

struct SoftmaxKernels {
  Scale (*coarsen_weights)(int8_t *codes, const float *weights, int width);
  /* Makes states' codes unsigned, as the products need them. */
  void (*offset_codes)(uint8_t *codes, size_t count);
  int (*dot_codes)(const int8_t *one, const int8_t *other, int width);
  /* products[row][state] for the first group, where the rows are zero from the unit `length` on. */
  void (*multiply)(const Batch *batch, const ScoredWord *rows, int count, int length,
                   float *products);
  /* Adds every word's odds to the total of each of a group's states. `draws` has room for every
     pair; a word's come in the order of the states. */
  int (*add_odds)(Batch *batch, int group, const ScoredWord *scored, int count, Draw *draws);
};
KERNEL_TABLE(SoftmaxKernels, softmax_kernels)

static inline const struct SoftmaxKernels *softmax_kernels(void) {
  return softmax_kernels_in(byte_kernel_set());
}
