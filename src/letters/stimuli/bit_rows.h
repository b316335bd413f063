/* Binary images, and the binary units of a layer. */
#pragma once

#include "kernels/dispatch.h"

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

/* The network numbers pixels column by column, since letters have more upright strokes than level
   ones. This converts from row by row, and back. */
static inline int transposed_pixel(int pixel, int side) {
  return pixel % side * side + pixel / side;
}
