#include "cohort/learning/margin/whitened.h"

#include "base/memory.h"

enum { PANEL_FLOATS = 1 << 20, NARROWEST_PANEL = 128 };

/* A quarter of them, but no fewer than the estimate needs, and no more than improve it. */
int covariance_sample_size(double count, double units) {
  const double size = MAX(units, 1024);
  return (int)MIN(count, CLAMP(count / 4, 8 * size, 32 * size));
}

static const float *sampled_row(const StateSource *sample, int row) {
  const States *states = sample->data;
  return states_row(states, (int)((int64_t)row * states->count / sample->count));
}

StateSource covariance_sample(const States *states) {
  return (StateSource){.count = covariance_sample_size(states->count, states->field->units),
                       .units = states->field->units,
                       .stride = states->field->stride,
                       .row = sampled_row,
                       .data = states};
}

Status whitened_create(const Whitening *whitening, const States *states, Stages *stages,
                       SharedRows **whitened) {
  Topology *topology = whitening->factor->topology;
  const size_t stride = whitening->stride;
  TRY(shared_rows_create(topology, states->count, coarse_bytes((int)stride), whitened));
  const Range own = comm_share(topology->comm, states->count);
  const int width = MIN(own.count, MAX(NARROWEST_PANEL, PANEL_FLOATS / (int)stride));
  g_autofree float *panel = aligned_new(float, width *stride);
  Status status = PERCEPT_OK;
  for (int done = 0; done < own.count && status == PERCEPT_OK; done += width) {
    const int first = own.first + done, count = MIN(width, own.count - done);
    for (int i = 0; i < count; i++) states_read(states, first + i, panel + i * stride);
    whiten_and_round(whitening, panel, count, whitened_row(*whitened, first));
    status = stages_poll(stages, (double)done / own.count);
  }
  TRY(stages_agree(stages, status));
  shared_rows_publish(*whitened, own);
  return PERCEPT_OK;
}
