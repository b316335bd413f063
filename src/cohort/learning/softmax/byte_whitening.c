#include "cohort/learning/softmax/byte_whitening.h"

#include "base/memory.h"
#include "cohort/learning/softmax/batch.h"
#include "kernels/dispatch.h"

/* So many of the triangular factor's columns are taken to be as long as the last of them. */
enum { COLUMNS_AT_ONCE = 3 * LANES };

struct ByteWhitening {
  const float *mean;
  int stride;
  int8_t *codes;
  ScoredWord *columns; /* of the factor, one for each whitened unit */
  Coarse *centred;
  Batch *batch;
  float *by_unit, *by_state; /* a group, whitened */
};

static void round_column(ByteWhitening *self, Whitening *whitening, size_t column) {
  const size_t units = whitening->units;
  float *factor = whitening->factor->data;
  g_autofree float *values = aligned_new(float, self->stride);
  for (size_t row = 0; column < units && row <= column; row++)
    values[row] = factor[row * units + column];
  int8_t *codes = self->codes + column * self->stride;
  const Scale scale = softmax_kernels()->coarsen_weights(codes, values, self->stride);
  self->columns[column] = (ScoredWord){.codes = codes, .scale = scale};
  for (size_t row = 0; column < units && row <= column; row++)
    factor[row * units + column] = scale.step * (float)codes[row];
}

ByteWhitening *byte_whitening_create(Whitening *whitening) {
  const int stride = whitening->stride;
  ByteWhitening *self = g_new(ByteWhitening, 1);
  *self = (ByteWhitening){.mean = whitening->mean,
                          .stride = stride,
                          .codes = aligned_new(int8_t, (size_t)stride * stride),
                          .columns = g_new(ScoredWord, stride),
                          .centred = memory_aligned(GROUP_STATES * coarse_bytes(stride)),
                          .batch = batch_create(stride),
                          .by_unit = aligned_new(float, (size_t)GROUP_STATES *stride),
                          .by_state = aligned_new(float, (size_t)GROUP_STATES *stride)};
  for (int column = 0; column < stride; column++) round_column(self, whitening, column);
  return self;
}

void byte_whitening_destroy(ByteWhitening *self) {
  if (!self) return;
  g_free(self->codes);
  g_free(self->columns);
  g_free(self->centred);
  g_free(self->batch);
  g_free(self->by_unit);
  g_free(self->by_state);
  g_free(self);
}

void byte_whitening_apply(ByteWhitening *self, float *states, int count, Coarse *rows) {
  const int stride = self->stride;
  for (size_t s = 0; s < (size_t)count; s++) {
    kernels.add_scaled(states + s * stride, -1, self->mean, stride);
    coarse_kernels()->round(coarse_row(self->centred, s, stride), states + s * stride, stride);
  }
  batch_load(self->batch, self->centred, count);
  for (int first = 0; first < stride; first += COLUMNS_AT_ONCE) {
    const int columns = MIN(COLUMNS_AT_ONCE, stride - first);
    softmax_kernels()->multiply(self->batch, self->columns + first, columns, first + columns,
                                self->by_unit + (size_t)first * GROUP_STATES);
  }
  kernels.transpose(self->by_state, self->by_unit, stride, GROUP_STATES);
  for (size_t s = 0; s < (size_t)count; s++)
    coarse_kernels()->round(coarse_row(rows, s, stride), self->by_state + s * stride, stride);
}
