/* Binary layers for many images at once. Ink comes in spans of neighbouring units, and the sum of a
   span's rows is the difference of two running totals. Going a segment at a time keeps the totals,
   and every image's sums, in the nearest cache, and reads each weight once for all the images. */
#include "letters/vector/spans.h"

#include "kernels/vector/vector.h"

enum { SLICE = 8 }; /* vectors of each row that are worked on together */

/* The position of each lane's lowest set bit, read from its exponent; SEGMENT if it has none. */
INLINE Bits lowest_position(Bits x) {
  const Bits exponents = (Bits) __builtin_convertvector((Ints)(x & -x), Floats) >> 23;
  return ((exponents - 127) & (SEGMENT - 1) & (Bits)(x != 0)) | ((Bits)(x == 0) & SEGMENT);
}

/* Takes each image's first span, then each one's second, and so on, with an image in each lane. */
static void find_in_segment(Segment *segment, int vectors) {
  Bits left[MOST_SPANNED / WIDTH]; /* the units not yet in a span */
  Bits lanes, anywhere = {0};
  for (int lane = 0; lane < WIDTH; lane++) lanes[lane] = lane;
  for (int v = 0; v < vectors; v++) {
    left[v] = ((const Bits *)segment->bits)[v];
    anywhere |= left[v];
  }
  uint32_t any = 0;
  for (int lane = 0; lane < WIDTH; lane++) any |= anywhere[lane];
  segment->first = any ? __builtin_ctz(any) : 0;
  segment->end = any ? SEGMENT - __builtin_clz(any) : 0;
  int count = 0;
  while (lane_bits(anywhere != 0)) {
    anywhere = (Bits){0};
    for (int v = 0; v < vectors; v++) {
      const Bits units = left[v], carried = units + (units & -units);
      const Bits found =
          (lanes + v * WIDTH) | lowest_position(units) << 16 | lowest_position(carried) << 24;
      const unsigned inked = lane_bits(units != 0);
      compress(segment->spans + count, found, inked);
      count += __builtin_popcount(inked);
      left[v] = units & carried;
      anywhere |= left[v];
    }
  }
  segment->count = count;
}

static void find_spans(Spans *spans, const uint32_t *bits, int words, int count) {
  const int vectors = (count + WIDTH - 1) / WIDTH;
  spans->segment_count = words;
  spans->images = count;
  for (size_t s = 0; vectors && s < (size_t)words; s++) {
    uint32_t *column = spans->segments[s].bits;
    ((Bits *)column)[vectors - 1] = (Bits){0};
#pragma GCC unroll 4
    for (size_t b = 0; b < (size_t)count; b++) column[b] = bits[b * words + s];
  }
  for (int s = 0; s < words; s++) find_in_segment(&spans->segments[s], vectors);
}

INLINE void sum_slice(Floats *out, const Floats *bias, const Floats *weights, size_t step,
                      const Spans *spans, const int n) {
  Floats sums[MOST_SPANNED][SLICE], totals[SEGMENT + 1][SLICE];
  for (int b = 0; b < spans->images; b++) {
    UNROLL
    for (int v = 0; v < n; v++) sums[b][v] = bias[v];
  }
  for (int s = 0; s < spans->segment_count; s++, weights += SEGMENT * step) {
    const Segment *segment = &spans->segments[s];
    Floats total[SLICE] = {0};
    UNROLL
    for (int v = 0; v < n; v++) totals[segment->first][v] = total[v];
    for (size_t row = segment->first, end = segment->end; row < end; row++) {
      UNROLL
      for (int v = 0; v < n; v++) {
        total[v] += weights[row * step + v];
        totals[row + 1][v] = total[v];
      }
    }
    for (const Span *at = segment->spans, *end = at + segment->count; at < end; at++) {
      const Span span = *at;
      UNROLL
      for (int v = 0; v < n; v++)
        sums[span.image][v] += totals[span.end][v] - totals[span.first][v];
    }
  }
  for (int b = 0; b < spans->images; b++) {
    UNROLL
    for (int v = 0; v < n; v++) out[b * step + v] = sums[b][v];
  }
}

static void sum_spans(float *out, const float *bias, const float *weights, int width,
                      const Spans *spans) {
  const int step = width / WIDTH;
#define STEP(n)                                                                                    \
  sum_slice((Floats *)out + at, (const Floats *)bias + at, (const Floats *)weights + at, step,     \
            spans, n)
  IN_BLOCKS(step, SLICE, STEP)
#undef STEP
}

/* A change enters where its span starts and leaves where it ends; a running total spreads it. */
INLINE void add_slice(Floats *weights, size_t step, const Spans *spans, const Floats *all_changes,
                      const int n) {
  Floats changes[MOST_SPANNED][SLICE], edges[SEGMENT + 1][SLICE] = {0};
  for (int b = 0; b < spans->images; b++) {
    UNROLL
    for (int v = 0; v < n; v++) changes[b][v] = all_changes[b * step + v];
  }
  for (int s = 0; s < spans->segment_count; s++, weights += SEGMENT * step) {
    const Segment *segment = &spans->segments[s];
    for (const Span *at = segment->spans, *end = at + segment->count; at < end; at++) {
      const Span span = *at;
      UNROLL
      for (int v = 0; v < n; v++) {
        const Floats change = changes[span.image][v];
        edges[span.first][v] += change;
        edges[span.end][v] -= change;
      }
    }
    Floats total[SLICE] = {0};
    for (size_t row = segment->first, end = segment->end; row < end; row++) {
      UNROLL
      for (int v = 0; v < n; v++) {
        total[v] += edges[row][v];
        weights[row * step + v] += total[v];
        edges[row][v] = splat(0);
      }
    }
    UNROLL
    for (int v = 0; v < n; v++) edges[segment->end][v] = splat(0);
  }
}

static void add_to_spans(float *weights, int width, const Spans *spans, const float *changes) {
  const int step = width / WIDTH;
#define STEP(n) add_slice((Floats *)weights + at, step, spans, (const Floats *)changes + at, n)
  IN_BLOCKS(step, SLICE, STEP)
#undef STEP
}

enum { SEGMENTS_A_BYTE_HOLDS = 31, LOW_NIBBLES = 0x0f0f0f0f };

/* Adds the units that images `first` to `first + WIDTH` share with each image from `later` on. */
INLINE void add_overlaps(float *out, const Segment *const *inked, int count, int first, int later,
                         int images) {
  enum { TOGETHER = 4 };
  for (int a = later / TOGETHER * TOGETHER; a < images; a += TOGETHER) {
    Bits bytes[TOGETHER] = {0};
    for (int s = 0; s < count; s++) {
      const Bits earlier = *(const Bits *)&inked[s]->bits[first];
      const Bits low = earlier & LOW_NIBBLES, high = earlier & ~(uint32_t)LOW_NIBBLES;
      UNROLL
      for (int i = 0; i < TOGETHER; i++) {
        const uint32_t own = inked[s]->bits[a + i];
        bytes[i] += nibble_counts(low & own) + nibble_counts((high & own) >> 4);
      }
    }
    UNROLL
    for (int i = 0; i < TOGETHER; i++) {
      if (a + i < later || a + i >= images) continue;
      const Bits halves = (bytes[i] & 0x00ff00ff) + (bytes[i] >> 8 & 0x00ff00ff);
      *(Floats *)&out[(a + i) * MOST_SPANNED + first] +=
          __builtin_convertvector((Ints)((halves & 0xffff) + (halves >> 16)), Floats);
    }
  }
}

static void overlaps(float *out, const Spans *spans, int batch) {
  const Segment *inked[SEGMENTS_A_BYTE_HOLDS];
  for (int a = 0; a < spans->images; a++)
    for (int b = 0; b < spans->images; b += WIDTH) *(Floats *)&out[a * MOST_SPANNED + b] = splat(1);
  for (int next = 0; next < spans->segment_count;) {
    int count = 0;
    for (; next < spans->segment_count && count < SEGMENTS_A_BYTE_HOLDS; next++)
      if (spans->segments[next].count) inked[count++] = &spans->segments[next];
    for (int first = 0; first < spans->images; first += WIDTH)
      add_overlaps(out, inked, count, first, (first / batch + 1) * batch, spans->images);
  }
}

const struct SpanKernels IN_SET(span_kernels) = {.find_spans = find_spans,
                                                 .sum_spans = sum_spans,
                                                 .add_to_spans = add_to_spans,
                                                 .overlaps = overlaps};
