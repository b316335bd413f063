/* A layer's binary input for some images. A few images are applied row by row; many, by spans. */
#pragma once

#include "letters/stimuli/bit_rows.h"
#include "letters/vector/spans.h"
#include "letters/vector/sparse.h"

typedef struct {
  BitRows rows;
  int count;
  bool clustered, by_spans;
  Active *lists;
  Spans spans;
  int spanned_part; /* which images the spans are of, or -1 */
} BinaryInput;

/* `clustered` says that active units tend to be neighbours, as ink is. Only then do spans pay. */
BinaryInput *binary_input_create(int most_images, int units, bool clustered);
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
