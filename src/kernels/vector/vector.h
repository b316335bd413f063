/* The native vector of the instruction set being compiled, and the few operations that C lacks.
   This is the only file with intrinsics. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "kernels/kernels.h"

#if defined(SET_avx512)
#include <immintrin.h>
#define WIDTH 16
#define IN_SET(name) name##_avx512
#define SET_NAME "avx512"
#define X86(operation) _mm512_##operation
#define ZIP_FROM(i) ZIP4(i), ZIP4((i) + 4)
typedef __m512i Register;
#elif defined(SET_avx2)
#include <immintrin.h>
#define WIDTH 8
#define IN_SET(name) name##_avx2
#define SET_NAME "avx2"
#define X86(operation) _mm256_##operation
typedef __m256i Register;
#else
#define WIDTH 4
#define IN_SET(name) name##_portable
#define SET_NAME "portable"
#define ZIP_FROM(i) ZIP2(i)
#endif

#define ZIP2(i) (i), (i) + WIDTH, (i) + 1, (i) + 1 + WIDTH
#define ZIP4(i) ZIP2(i), ZIP2((i) + 2)
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#define UNROLL
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Ints){__VA_ARGS__})
#define UNROLL _Pragma("GCC unroll 32")
#endif

/* For loops whose bounds are constants at the call, so that their arrays become registers. */
#define INLINE static inline __attribute__((always_inline))

/* Native vectors in one group of LANES. */
enum { PARTS = LANES / WIDTH };

typedef float Floats __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * WIDTH), may_alias));
typedef uint32_t Bits __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int16_t Shorts __attribute__((vector_size(4 * WIDTH), may_alias));

void IN_SET(fill_dense)(Kernels *table);
void IN_SET(fill_units)(Kernels *table);

INLINE Floats splat(float value) { return value - (Floats){0}; }
INLINE Floats choose(Ints mask, Floats yes, Floats no) {
  return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}
INLINE Floats magnitude(Floats x) { return (Floats)((Ints)x & 0x7fffffff); }

typedef struct {
  Floats low, high;
} Zipped;

/* One round of a transposition, which has one for each `span` from WIDTH / 2 down to 1. AVX2 has no
   zip across its halves, so it exchanges them first and then zips within each. */
INLINE Zipped zip(Floats a, Floats b, int span) {
#if defined(SET_avx2)
  if (span == WIDTH / 2)
    return (Zipped){_mm256_permute2f128_ps(a, b, 0x20), _mm256_permute2f128_ps(a, b, 0x31)};
  return (Zipped){_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)};
#else
  (void)span;
  return (Zipped){SHUFFLE(a, b, ZIP_FROM(0)), SHUFFLE(a, b, ZIP_FROM(WIDTH / 2))};
#endif
}

#ifdef X86
INLINE Floats fused(Floats a, Floats b, Floats c) { return X86(fmadd_ps)(a, b, c); }
INLINE Floats smaller(Floats a, Floats b) { return X86(min_ps)(a, b); }
INLINE Floats larger(Floats a, Floats b) { return X86(max_ps)(a, b); }
INLINE Floats square_root(Floats x) { return X86(sqrt_ps)(x); }
#else
INLINE Floats fused(Floats a, Floats b, Floats c) {
  for (int i = 0; i < WIDTH; i++) c[i] = __builtin_fmaf(a[i], b[i], c[i]);
  return c;
}
INLINE Floats smaller(Floats a, Floats b) { return choose(a < b, a, b); }
INLINE Floats larger(Floats a, Floats b) { return choose(a > b, a, b); }
INLINE Floats square_root(Floats x) {
  for (int i = 0; i < WIDTH; i++) x[i] = __builtin_sqrtf(x[i]);
  return x;
}
#endif

/* A bit for each lane in which a comparison held. */
INLINE unsigned lane_bits(Ints mask) {
#if defined(SET_avx512)
  return _mm512_movepi32_mask((Register)mask);
#elif defined(SET_avx2)
  return (unsigned)_mm256_movemask_ps((Floats)mask);
#else
  return (mask[0] & 1U) | (mask[1] & 2U) | (mask[2] & 4U) | (mask[3] & 8U);
#endif
}

/* The set bits of each byte, of which only the low four may be set. */
INLINE Bits nibble_counts(Bits nibbles) {
#ifdef X86
  const uint32_t counts[] = {0x02010100, 0x03020201, 0x03020201, 0x04030302};
  Bits table;
  for (int lane = 0; lane < WIDTH; lane++) table[lane] = counts[lane % 4];
  return (Bits)X86(shuffle_epi8)((Register)table, (Register)nibbles);
#else
  nibbles -= nibbles >> 1 & 0x05050505;
  return (nibbles & 0x03030303) + (nibbles >> 2 & 0x03030303);
#endif
}

/* Writes the lanes that `bits` names one after another. It may write a whole vector. */
INLINE void compress(void *out, Bits values, unsigned bits) {
#if defined(SET_avx512)
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi32((__mmask16)bits, (Register)values));
#elif defined(SET_avx2)
  const Register lanes = _mm256_cvtepu16_epi32((__m128i)bit_positions[bits]);
  _mm256_storeu_si256(out, _mm256_permutevar8x32_epi32((Register)values, lanes));
#else
  for (size_t i = 0, kept = 0; i < WIDTH; i++) {
    const uint32_t value = values[i];
    memcpy((char *)out + kept * sizeof value, &value, sizeof value);
    kept += bits >> i & 1;
  }
#endif
}

/* Deals consecutive `values` to the lanes that `bits` names, and zeros to the rest. It may read a
   whole vector of values. */
INLINE Floats expand(const float *values, unsigned bits) {
#if defined(SET_avx512)
  return _mm512_maskz_expand_ps((__mmask16)bits, _mm512_loadu_ps(values));
#elif defined(SET_avx2)
  const Ints lanes = {1, 2, 4, 8, 16, 32, 64, 128};
  Ints before = (int)bits & (lanes - 1); /* becomes the count of those bits */
  before -= (before >> 1) & 0x55;
  before = (before & 0x33) + ((before >> 2) & 0x33);
  before += before >> 4;
  const Floats dealt = _mm256_permutevar8x32_ps(_mm256_loadu_ps(values), (Register)before);
  return (Floats)((Ints)dealt & (((int)bits & lanes) != 0));
#else
  Floats dealt = {0};
  for (int i = 0; i < WIDTH; i++)
    if (bits >> i & 1) dealt[i] = *values++;
  return dealt;
#endif
}

/* For each two bytes, the product of two 7-bit `levels` and two signed 8-bit `weights`. */
INLINE Shorts dot2(Ints levels, Ints weights) {
#ifdef X86
  return (Shorts)X86(maddubs_epi16)((Register)levels, (Register)weights);
#else
  typedef uint16_t Halves __attribute__((vector_size(4 * WIDTH)));
  const Shorts x = (Shorts)levels, w = (Shorts)weights;
  return (x & 0xff) * ((Shorts)((Halves)w << 8) >> 8) + (x >> 8) * (w >> 8);
#endif
}

/* For each lane, the sum of its two halves. */
INLINE Ints add_halves(Shorts halves) {
#ifdef X86
  return (Ints)X86(madd_epi16)((Register)halves, X86(set1_epi16)(1));
#else
  return ((Ints)((Bits)halves << 16) >> 16) + ((Ints)halves >> 16);
#endif
}

/* Keeps the compiler from loading a value again for each use. */
INLINE Ints in_register(Ints value) {
#ifdef X86
  __asm__("" : "+v"(value));
#endif
  return value;
}

/* Adds to each lane the product of its four 7-bit `levels` and four signed 8-bit `weights`. */
INLINE Ints add_dot4(Ints sum, Ints levels, Ints weights) {
#if defined(SET_avx512)
  /* As an intrinsic, GCC copies each sum between registers, which halves the speed. */
  __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(levels), "vm"(weights));
  return sum;
#else
  return in_register(sum + add_halves(dot2(levels, weights)));
#endif
}

/* Adding this leaves the nearest integer in a small float's low bits. */
#define ROUNDER 0x1.8p23F

#define LN2 0.693147180559945F

/* exp(x), where that is a normal float. */
INLINE Floats exponential(Floats x) {
  const Floats shifted = fused(x, splat(1 / LN2), splat(ROUNDER));
  const Floats r = fused(shifted - ROUNDER, splat(-LN2), x);
  const float taylor[] = {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1, 1};
  Floats series = splat(1.0F / 720);
  UNROLL
  for (int i = 0; i < 6; i++) series = fused(series, r, splat(taylor[i]));
  return (Floats)((Bits)series + ((Bits)shifted << 23));
}

/* Runs `step(n)`, with n a constant, over `vectors` in blocks of at most `most` (8 or fewer). The
   step sees the block's first vector as `at`. */
#define BLOCK_CASE(n, most, step)                                                                  \
  case n:                                                                                          \
    if ((n) <= (most)) step(n);                                                                    \
    break;
#define IN_BLOCKS(vectors, most, step)                                                             \
  for (int at = 0; at < (vectors); at += (most)) {                                                 \
    switch ((vectors)-at < (most) ? (vectors)-at : (most)) {                                       \
      BLOCK_CASE(1, most, step)                                                                    \
      BLOCK_CASE(2, most, step)                                                                    \
      BLOCK_CASE(3, most, step)                                                                    \
      BLOCK_CASE(4, most, step)                                                                    \
      BLOCK_CASE(5, most, step)                                                                    \
      BLOCK_CASE(6, most, step)                                                                    \
      BLOCK_CASE(7, most, step)                                                                    \
      BLOCK_CASE(8, most, step)                                                                    \
    default:                                                                                       \
      break;                                                                                       \
    }                                                                                              \
  }
