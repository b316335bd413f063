/* Binary layers for many images at once. Ink comes in spans of neighbouring units, and the sum of a
   span's rows is the difference of two running totals. Going a segment at a time keeps the totals,
   and every image's sums, in the nearest cache, and reads each weight once for all the images. */
#include "letters/vector/spans.h"

#include "kernels/vector/vector.h"

enum { SLICE = 8 }; /* vectors of each row that are worked on together */

/* Takes each image's first span, then each one's second, and so on, so that no branch depends on
   a single image. */
static void find_in_segment(Segment *segment, const uint32_t *bits, size_t words, int images) {
  uint64_t left[MOST_SPANNED + 1]; /* the image in the top bits, and the units not yet in a span */
  uint32_t any = 0;
  int waiting = 0, count = 0;
  for (uint64_t b = 0; b < (uint64_t)images; b++) {
    any |= segment->bits[b] = bits[b * words];
    left[waiting] = b << 48 | bits[b * words];
    waiting += bits[b * words] != 0;
  }
  for (int kept = 0; waiting; waiting = kept, kept = 0)
    for (int i = 0; i < waiting; i++) {
      /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): all below `waiting` are set */
      const uint64_t units = left[i], carried = units + (units & -units);
      segment->spans[count++] = (Span){(uint16_t)(units >> 48), (uint8_t)__builtin_ctzll(units),
                                       (uint8_t)__builtin_ctzll(carried)};
      left[kept] = units & carried;
      kept += (uint32_t)(units & carried) != 0;
    }
  segment->count = count;
  segment->first = any ? __builtin_ctz(any) : 0;
  segment->end = any ? SEGMENT - __builtin_clz(any) : 0;
}

static void find_spans(Spans *spans, const uint32_t *bits, int words, int count) {
  spans->segment_count = words;
  spans->images = count;
  for (int s = 0; s < words; s++) find_in_segment(&spans->segments[s], bits + s, words, count);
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
      for (int v = 0; v < n; v++) totals[row + 1][v] = total[v] += weights[row * step + v];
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
        weights[row * step + v] += total[v] += edges[row][v];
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

/* The set bits of each byte, counted by halving. */
INLINE Bits byte_counts(Bits x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  return (x + (x >> 4)) & 0x0f0f0f0f;
}

static void overlaps(float *out, const Spans *spans, int batch) {
  enum { SEGMENTS_A_BYTE_HOLDS = 31 };
  const Segment *inked[SEGMENTS_A_BYTE_HOLDS];
  for (int i = 0; i < spans->images * MOST_SPANNED; i++) out[i] = 1;
  for (int next = 0; next < spans->segment_count;) {
    int count = 0;
    for (; next < spans->segment_count && count < SEGMENTS_A_BYTE_HOLDS; next++)
      if (spans->segments[next].count) inked[count++] = &spans->segments[next];
    for (int a = batch; a < spans->images; a++)
      for (int b = 0; b < a / batch * batch; b += WIDTH) {
        Bits bytes = {0};
        for (int s = 0; s < count; s++)
          bytes += byte_counts(*(const Bits *)&inked[s]->bits[b] & inked[s]->bits[a]);
        const Bits halves = (bytes & 0x00ff00ff) + (bytes >> 8 & 0x00ff00ff);
        *(Floats *)&out[a * MOST_SPANNED + b] +=
            __builtin_convertvector((Ints)((halves & 0xffff) + (halves >> 16)), Floats);
      }
  }
}

const struct SpanKernels IN_SET(span_kernels) = {.find_spans = find_spans,
                                                 .sum_spans = sum_spans,
                                                 .add_to_spans = add_to_spans,
                                                 .overlaps = overlaps};
