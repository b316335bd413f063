#include "cohort/learning/shared/training.h"

static Status poll_alone(void *stages) { return stages_poll(stages, -1); }
static Status poll_together(void *stages) { return stages_agree(stages, poll_alone(stages)); }

Status training_begin(Training *self, CohortNetwork *network, const StateSource *sample,
                      Topology *topology) {
  const Range own = comm_share(network->run->comm, network->vocabulary->word_count);
  const bool together = sample && topology == network->topology;
  Stages *stages = &network->stages;
  network->layer = output_layer_create(own, network->field->stride);
  *self = (Training){.network = network,
                     .lacks_factor = together,
                     .restored = g_new0(bool, own.count + 1),
                     .unsaved = g_array_new(FALSE, FALSE, sizeof(int))};
  if (sample) TRY(stages_agree(stages, whitening_create(topology, sample, &self->whitening)));
  checkpoint_restore(self);
  if (!sample || (together && !self->lacks_factor)) return PERCEPT_OK;
  const Interlude poll = {together ? poll_together : poll_alone, stages};
  const Status status =
      whitening_factorise(self->whitening, sample, network->options.learning.ridge, poll);
  if (status == PERCEPT_OK && together) checkpoint_add(self, NULL, 0);
  return stages_agree(stages, status);
}

void training_clear(Training *self) {
  whitening_destroy(self->whitening);
  g_free(self->restored);
  g_clear_pointer(&self->unsaved, g_array_unref);
}

void whiten_and_round(const Whitening *whitening, float *states, int count, Coarse *rows) {
  const int stride = whitening->stride;
  whitening_apply(whitening, states, count);
  for (size_t i = 0; i < (size_t)count; i++)
    coarse_kernels()->round(coarse_row(rows, i, stride), states + i * stride, stride);
}
