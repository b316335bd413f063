#include "letters/networks/binary_input.h"

#include "base/comm.h"
#include "base/memory.h"

/* Spans pass over all the weights, which pays from about this many images. */
enum { SPANS_FROM = 6 };

BinaryInput *binary_input_create(int most_images, int units, bool clustered) {
  const size_t lists = clustered ? SPANS_FROM : most_images,
               room = round_up(units, SEGMENT) + LANES;
  BinaryInput *input = g_new0(BinaryInput, 1);
  input->clustered = clustered;
  input->lists = g_malloc0(lists * (sizeof(Active) + room * sizeof(uint16_t)));
  for (size_t i = 0; i < lists; i++)
    input->lists[i].units = (uint16_t *)(input->lists + lists) + i * room;
  if (clustered) input->spans.segments = aligned_new(Segment, divide_up(units, SEGMENT));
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
  input->by_spans = input->clustered && count >= SPANS_FROM;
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
