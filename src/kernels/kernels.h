/* The vector loops that any model may use. A model keeps its own in a folder named `vector`. One
   source is compiled for each instruction set, with a fixed order of operations, so every set gives
   the same bits. Widths and strides are multiples of LANES floats, and arrays are aligned to 64
   bytes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LANES = 16 };

/* Binary units are stored as words of this many bits. */
enum { SEGMENT = 32 };

/* The positions of the set bits of each byte. */
typedef uint16_t BitPositions __attribute__((vector_size(16)));
extern BitPositions bit_positions[256];

/* Sixteen xoshiro128+ generators (Blackman & Vigna 2021) side by side. */
typedef struct {
  _Alignas(64) uint32_t words[4][LANES];
} Noise;

/* Element (i, k) is at data[i * row_step + k * column_step]. */
typedef struct {
  const float *data;
  int row_step, column_step;
} Strided;

typedef struct {
  const char *name;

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
  /* Adds Gaussian noise to any count of values. */
  void (*add_gaussian)(float *values, int count, float deviation, Noise *noise);

  /* Accumulated in double precision. */
  double (*dot)(const float *x, const float *y, int width);
} Kernels;

typedef enum { KERNELS_PORTABLE, KERNELS_AVX2, KERNELS_AVX512 } KernelSet;
/* The set in use; see kernels/dispatch.h. */
extern KernelSet kernel_set;

#ifdef __x86_64__
#define IN_EACH_SET(name)                                                                          \
  { &name##_portable, &name##_avx2, &name##_avx512 }
#else
#define IN_EACH_SET(name)                                                                          \
  { &name##_portable }
#endif

/* Declares a model's own table, which a vector file defines as `const Table IN_SET(name)`, and the
   function `name_in(set)` that gives it. */
#define KERNEL_TABLE(Table, name)                                                                  \
  extern const struct Table name##_portable, name##_avx2, name##_avx512;                           \
  static inline const struct Table *name##_in(KernelSet set) {                                     \
    static const struct Table *const tables[] = IN_EACH_SET(name);                                 \
    return tables[set];                                                                            \
  }
