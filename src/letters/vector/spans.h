/* The vector loops of a binary layer that is held as runs of neighbouring active units. */
#pragma once

#include "kernels/kernels.h"

enum { MOST_SPANNED = 128 };

/* Neighbouring units of one segment that are on in one image. */
typedef struct {
  uint16_t image;
  uint8_t first, end;
} Span;
_Static_assert(sizeof(Span) == 4 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "spans are made in the lanes of a vector");

typedef struct {
  _Alignas(64) uint32_t bits[MOST_SPANNED]; /* for each image, its units that are on */
  int first, end;                           /* the units that any image has on lie between these */
  int count;
  Span spans[MOST_SPANNED * SEGMENT / 2 + LANES];
} Segment;

/* A binary layer in up to MOST_SPANNED images. */
typedef struct {
  int segment_count, images;
  Segment *segments;
} Spans;

struct SpanKernels {
  /* As the first three of RowKernels, for many images at once. */
  void (*find_spans)(Spans *spans, const uint32_t *bits, int words, int count);
  void (*sum_spans)(float *out, const float *bias, const float *weights, int width,
                    const Spans *spans);
  void (*add_to_spans)(float *weights, int width, const Spans *spans, const float *changes);
  /* out[a][b], MOST_SPANNED a row, = 1 + the units on in both, for each b in an earlier batch. */
  void (*overlaps)(float *out, const Spans *spans, int batch);
};
KERNEL_TABLE(SpanKernels, span_kernels)
static inline const struct SpanKernels *span_kernels(void) { return span_kernels_in(kernel_set); }
