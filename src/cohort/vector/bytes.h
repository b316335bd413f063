/* What the vector loops on eight-bit numbers share. */
#pragma once

#include "cohort/vector/coarse.h"
#include "kernels/vector/vector.h"

/* The widest set is chosen for eight-bit products only where the processor has it. */
enum { HAS_VNNI = WIDTH == 16 };

typedef int8_t Bytes __attribute__((vector_size(WIDTH), may_alias));

INLINE float total(Floats v) {
  double sum = 0;
  for (int i = 0; i < WIDTH; i++) sum += v[i];
  return (float)sum;
}

INLINE Floats nearest_integer(Floats x) { return (x + ROUNDER) - ROUNDER; }

/* Of whole numbers that fit. */
INLINE Bytes to_bytes(Floats x) {
  const Ints whole = __builtin_convertvector(x, Ints);
  return __builtin_convertvector(whole, Bytes);
}

/* The largest magnitude, but never 0. */
INLINE float peak_of(const float *values, int width) {
  Floats peaks = splat(1e-20F);
  for (int at = 0; at < width; at += WIDTH)
    peaks = larger(peaks, magnitude(*(const Floats *)(values + at)));
  float peak = 0;
  for (int i = 0; i < WIDTH; i++) peak = peaks[i] > peak ? peaks[i] : peak;
  return peak;
}

/* `largest` becomes the code `top`. */
INLINE Scale coarsen(int8_t *restrict codes, const float *restrict values, int width, float largest,
                     float top) {
  const float step = largest / top, inverse = top / largest;
  int sum = 0, square = 0;
#pragma omp simd reduction(+ : sum, square)
  for (int at = 0; at < width; at++) {
    const int code = (int)((values[at] * inverse + ROUNDER) - ROUNDER);
    codes[at] = (int8_t)code;
    sum += code;
    square += code * code;
  }
  return (Scale){.step = step, .code_sum = sum, .square = step * step * (float)square};
}

/* A 16-bit sum takes the first two, or the last two, of each four units of a run. This is the most
   that its positive weights, or its negative ones, add up to. */
INLINE float heaviest_half(const float *weights, int width, const int run_units) {
  typedef float Four __attribute__((vector_size(16), may_alias));
  typedef int32_t FourInts __attribute__((vector_size(16)));
  float heaviest = 1e-20F;
  for (int run = 0; run < width; run += run_units) {
    Four sums = {0}, magnitudes = {0};
    for (int at = run; at < run + run_units && at < width; at += 4) {
      const Four four = *(const Four *)(weights + at);
      sums += four;
      magnitudes += (Four)((FourInts)four & INT32_MAX);
    }
    for (int half = 0; half < 4; half += 2) {
      const float sum = __builtin_fabsf(sums[half] + sums[half + 1]);
      const float of_one_sign = (magnitudes[half] + magnitudes[half + 1] + sum) / 2;
      heaviest = of_one_sign > heaviest ? of_one_sign : heaviest;
    }
  }
  return heaviest;
}
