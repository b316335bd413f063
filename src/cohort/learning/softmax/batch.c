#include "cohort/learning/softmax/batch.h"

#include "base/memory.h"
#include "kernels/dispatch.h"

Batch *batch_create(int width) {
  Batch *batch = memory_aligned(sizeof(Batch) + BATCH_STATES * coarse_bytes(width));
  batch->width = width;
  return batch;
}

void batch_load(Batch *batch, const Coarse *states, int count) {
  const int width = batch->width, padded = round_up(count, GROUP_STATES);
  const size_t row_bytes = coarse_bytes(width);
  batch->count = count;
  for (int s = 0; s < padded; s++) batch->scales[s] = coarse_row(states, s, width)->scale.step;
  for (int first = 0; first < padded; first += LANES) {
    kernels.transpose((float *)(batch->packed + first * row_bytes),
                      (const float *)coarse_row(states, first, width), LANES,
                      (int)(row_bytes / sizeof(float)));
    softmax_kernels()->offset_codes(batch_codes(batch, first), (size_t)LANES * width);
  }
}
