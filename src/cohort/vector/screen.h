/* The vector loops that score states against words in eight bits. */
#pragma once

#include <stdbool.h>

#include "kernels/kernels.h"

/* An 8-bit state holds round(TOP_STATE_CODE * F): seven bits, so that AVX2 cannot saturate. */
enum { TOP_STATE_CODE = 127 };
/* Without VNNI, sums in 16 bits are 1.5 times as fast as sums in 32. To fit, a rough state has
   one code for so many of those, and rough weights are scaled down. */
enum { ROUGH_STEP = 4 };
/* The most rows of one call, and the multiple of words that packed weights need room for. */
enum { SCREEN_ROWS = 192, PACKED_WORDS = 128 };

/* What rounding did to a vector v, giving r. */
typedef struct {
  float scale;       /* r = scale * integers */
  float length;      /* |v| for weights; |r - centre| for states */
  float error;       /* |v - r| */
  float error_sum;   /* sum of v - r, for weights */
  float rough_error; /* |v - the rough state| */
} Rounding;

typedef struct {
  int row, word, sum;
} Hit;

typedef struct {
  const int8_t *packed;
  const int *cutoffs;
  int count; /* a multiple of LANES */
  /* Room for SCREEN_ROWS states if the weights are rough, and otherwise NULL. */
  uint8_t *rough_states;
} ScreenWords;

struct ScreenKernels {
  bool rough_is_faster;
  /* Both put the units in an order of their own. */
  Rounding (*round_state)(uint8_t *out, const float *state, int width, float centre);
  Rounding (*round_weights)(int8_t *packed, int word, const float *weights, int width, bool rough);
  /* Lists the pairs of a row and a word whose 8-bit product exceeds the word's cutoff. `hits` has
     room for every pair. */
  int (*screen)(const uint8_t *states, int width, const int *rows, int row_count, ScreenWords words,
                Hit *hits);
};
KERNEL_TABLE(ScreenKernels, screen_kernels)

/* The widest set needs VNNI for eight-bit products, which some processors with AVX-512 lack. */
static inline KernelSet byte_kernel_set(void) {
#ifdef __x86_64__
  if (kernel_set == KERNELS_AVX512 && !__builtin_cpu_supports("avx512vnni")) return KERNELS_AVX2;
#endif
  return kernel_set;
}

static inline const struct ScreenKernels *screen_kernels(void) {
  return screen_kernels_in(byte_kernel_set());
}
