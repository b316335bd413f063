#include "letters/networks/training.h"

#include <math.h>

#include "letters/networks/backprop.h"
#include "letters/networks/rbm.h"

Architecture architecture_of(const Parameters *parameters) {
  return (Architecture)parameter_choice(parameters, "architecture");
}

bool ends_with_rbm_units(const Parameters *parameters) {
  return architecture_of(parameters) == HYBRID || architecture_of(parameters) == RBM;
}

int training_stages(const Parameters *parameters, TrainingStage stages[MOST_STAGES]) {
  const Architecture architecture = architecture_of(parameters);
  const int depth = parameter_int(parameters, "hidden_layers");
  const int total = parameter_int(parameters, "presentations");
  const int unsupervised = architecture == RBM ? total : architecture == BP ? 0 : total / 2;
  int count = 0;
  for (int level = 0; level < depth && architecture != BP; level++)
    stages[count++] =
        (TrainingStage){.is_rbm = true,
                        .with_labels = architecture != HYBRID && level == depth - 1,
                        .level = level,
                        .presentations = range_part(unsupervised, level, depth).count};
  if (architecture != RBM)
    stages[count++] = (TrainingStage){.level = architecture == HYBRID ? depth : 0,
                                      .presentations = total - unsupervised};
  return count;
}

typedef struct {
  const Run *run;
  TrainedNetwork *trained;
  Stimuli *stimuli;
  int total, done;        /* presentations */
  int points, points_due; /* of the learning curve; the second at the last snapshot */
  BitRows images;         /* of one stretch */
  int *letters;
} Training;

static void take_snapshot_if_due(Training *self, const Rbm *rbm) {
  const int64_t due = (int64_t)self->done * self->points / self->total;
  if (due <= self->points_due) return;
  self->points_due = (int)due;
  if (rbm) rbm_publish_labels(rbm);
  trained_add_snapshot(self->trained, self->done);
}

/* A batch takes the mean of its changes, so `auto` keeps each image's effect until the steps would
   grow too large to be stable. */
static float learning_rate(const Parameters *parameters, TrainingStage stage) {
  const bool own_rate =
      architecture_of(parameters) == HYBRID && !parameter_is(parameters, "delta_rate", "auto");
  const char *supervised = own_rate ? "delta_rate" : "bp_rate";
  const double given = parameter_real(parameters, stage.is_rbm ? "rbm_rate" : supervised);
  const int images = MIN(parameter_int(parameters, "batch_size"), 10);
  return (float)(isnan(given) ? (stage.is_rbm ? 0.007 : 0.12) * images : given);
}

static Status run_stage(Training *self, TrainingStage stage) {
  const Run *run = self->run;
  Network *network = self->trained->network;
  const int batch = network->batch;
  const float rate = learning_rate(run->parameters, stage);
  g_autoptr(Rbm) rbm =
      stage.is_rbm ? rbm_create(network, stage.level, stage.with_labels, run->key) : NULL;
  for (int left = stage.presentations, count = 0; left > 0; left -= count) {
    count = MIN(network->stretch, left);
    stimuli_draw(self->stimuli, count, self->letters, self->images);
    for (int at = 0; rbm && at < count; at += batch)
      rbm_step(rbm, bit_rows_from(self->images, at), self->letters + at, MIN(batch, count - at),
               rate);
    if (!rbm) backprop_learn(network, self->images, self->letters, count, rate, stage.level);
    self->done += count;
    if (self->points) take_snapshot_if_due(self, rbm);
    TRY(run->host->poll(run->host, (double)self->done / self->total));
  }
  if (rbm) rbm_finish(rbm);
  return PERCEPT_OK;
}

Status training_run(const Run *run, TrainedNetwork *trained, Stimuli *stimuli) {
  const int stretch = trained->network->stretch;
  g_auto(BitRows) images = bit_rows_create(stretch, stimuli->pool->pixels);
  g_autofree int *letters = g_new0(int, stretch);
  Training self = {.run = run,
                   .trained = trained,
                   .stimuli = stimuli,
                   .total = parameter_int(run->parameters, "presentations"),
                   .points =
                       is_detail_run(run) ? parameter_int(run->parameters, "curve_points") : 0,
                   .images = images,
                   .letters = letters};
  TrainingStage stages[MOST_STAGES];
  const int count = training_stages(run->parameters, stages);
  for (int s = 0; s < count; s++) TRY(run_stage(&self, stages[s]));
  return PERCEPT_OK;
}
