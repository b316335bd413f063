#include "letters/networks/binary_input.h"

#include "base/comm.h"
#include "base/memory.h"

/* Spans pass over all the weights, which pays from about this many images. */
enum { SPANS_FROM = 6 };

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

BinaryInput *binary_input_create(int most_images, int units, bool neighbourly) {
  const size_t lists = neighbourly ? SPANS_FROM : most_images,
               room = round_up(units, SEGMENT) + LANES;
  BinaryInput *input = g_new0(BinaryInput, 1);
  input->neighbourly = neighbourly;
  input->lists = g_malloc0(lists * (sizeof(Active) + room * sizeof(uint16_t)));
  for (size_t i = 0; i < lists; i++)
    input->lists[i].units = (uint16_t *)(input->lists + lists) + i * room;
  if (neighbourly) input->spans.segments = aligned_new(Segment, divide_up(units, SEGMENT));
  return input;
}

void binary_input_destroy(BinaryInput *input) {
  if (!input) return;
  g_free(input->spans.segments);
  g_free(input->lists);
  g_free(input);
}

void binary_input_set(BinaryInput *input, BitRows rows, int count) {
  input->rows = rows;
  input->count = count;
  input->spanned_part = -1;
  input->by_spans = input->neighbourly && count >= SPANS_FROM;
  if (!input->by_spans) row_kernels()->list_units(input->lists, rows.bits, rows.words, count);
}

static int part_count(const BinaryInput *input) {
  return input->by_spans ? divide_up(input->count, MOST_SPANNED) : 0;
}

/* Makes the spans those of one part of the images, and returns its first image. */
static size_t span_part(BinaryInput *input, int part) {
  const Range images = range_part(input->count, part, MAX(1, part_count(input)));
  if (input->spanned_part != part)
    span_kernels()->find_spans(&input->spans, bit_rows_from(input->rows, images.first).bits,
                               input->rows.words, images.count);
  input->spanned_part = part;
  return images.first;
}

void binary_input_sum(BinaryInput *input, const float *biases, const float *weights, int width,
                      float *out) {
  if (!input->by_spans)
    row_kernels()->sum_rows(out, biases, weights, width, input->lists, input->count);
  for (int part = 0; part < part_count(input); part++)
    span_kernels()->sum_spans(out + span_part(input, part) * width, biases, weights, width,
                              &input->spans);
}

void binary_input_add(BinaryInput *input, const float *changes, int width, float *weights) {
  if (!input->by_spans)
    row_kernels()->add_to_rows(weights, width, input->lists, changes, input->count);
  for (int part = 0; part < part_count(input); part++)
    span_kernels()->add_to_spans(weights, width, &input->spans,
                                 changes + span_part(input, part) * width);
}

void binary_input_overlaps(BinaryInput *input, int batch, float *out) {
  span_part(input, 0);
  span_kernels()->overlaps(out, &input->spans, batch);
}
