/* A layer's binary input for some images. A few images are applied row by row; many, by spans. */
#pragma once

#include "kernels/dispatch.h"
#include "letters/vector/spans.h"
#include "letters/vector/sparse.h"

/* Rows of bits, one for each image: unit i is bit i % SEGMENT of word i / SEGMENT. */
typedef struct {
  uint32_t *bits;
  int words; /* in each row */
} BitRows;

/* Zeroed. */
BitRows bit_rows_create(int count, int units);
static inline void bit_rows_clear(BitRows *rows) { g_clear_pointer(&rows->bits, g_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BitRows, bit_rows_clear)

static inline BitRows bit_rows_from(BitRows rows, size_t first) {
  return (BitRows){rows.bits + first * rows.words, rows.words};
}
static inline bool bit_is_on(const uint32_t *bits, int unit) {
  return bits[unit / SEGMENT] >> unit % SEGMENT & 1;
}
static inline void bit_flip(uint32_t *bits, int unit) {
  bits[unit / SEGMENT] ^= 1U << unit % SEGMENT;
}

/* Flips each unit with the given chance, to within 2^-20. */
void bits_flip_at_random(uint32_t *bits, int units, double chance, Random *random);

typedef struct {
  BitRows rows;
  int count;
  bool neighbourly, by_spans;
  Active *lists;
  Spans spans;
  int spanned_part; /* which images the spans are of, or -1 */
} BinaryInput;

/* Spans pay where there are many images and their units come in neighbours, as ink does. */
BinaryInput *binary_input_create(int most_images, int units, bool neighbourly);
void binary_input_destroy(BinaryInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BinaryInput, binary_input_destroy)

/* The rows must stay as they are while in use. */
void binary_input_set(BinaryInput *input, BitRows rows, int count);
/* out[b] = biases + the rows of `weights` that are on in image b. */
void binary_input_sum(BinaryInput *input, const float *biases, const float *weights, int width,
                      float *out);
/* Adds changes[b] to the rows that are on in image b. */
void binary_input_add(BinaryInput *input, const float *changes, int width, float *weights);
/* span_kernels()->overlaps, for at most MOST_SPANNED images. */
void binary_input_overlaps(BinaryInput *input, int batch, float *out);
