#include "letters/stimuli/bit_rows.h"

#include "base/memory.h"

BitRows bit_rows_create(int count, int units) {
  const int words = divide_up(units, SEGMENT);
  return (BitRows){aligned_new(uint32_t, (size_t)count * words), words};
}

/* Each random word is merged in by AND or OR, as the next binary digit of the chance is 0 or 1. */
void bits_flip_at_random(uint32_t *bits, int units, double chance, Random *random) {
  enum { DIGITS = 20 };
  const unsigned digits = (unsigned)(chance * (1 << DIGITS));
  for (int first = 0; digits && first < units; first += 2 * SEGMENT) {
    uint64_t flips = digits >> DIGITS ? UINT64_MAX : 0;
    for (int digit = __builtin_ctz(digits); digit < DIGITS; digit++)
      flips = digits >> digit & 1 ? flips | random_bits(random) : flips & random_bits(random);
    if (units - first < 2 * SEGMENT) flips &= (1ULL << (units - first)) - 1;
    for (int word = first / SEGMENT; flips; flips >>= SEGMENT) bits[word++] ^= (uint32_t)flips;
  }
}
