#include "letters/training.h"

#include <math.h>

#include "letters/backprop.h"
#include "letters/rbm.h"

int training_stages(const Parameters *parameters, Stage stages[MOST_STAGES]) {
  const Architecture architecture = (Architecture)parameter_choice(parameters, "architecture");
  const int depth = parameter_int(parameters, "hidden_layers");
  const int total = parameter_int(parameters, "presentations");
  const int unsupervised = architecture == RBM ? total : architecture == BP ? 0 : total / 2;
  int count = 0;
  for (int level = 0; level < depth && architecture != BP; level++)
    stages[count++] = (Stage){true, architecture != HYBRID && level == depth - 1, level,
                              range_part(unsupervised, level, depth).count};
  if (architecture != RBM)
    stages[count++] =
        (Stage){false, false, architecture == HYBRID ? depth : 0, total - unsupervised};
  return count;
}

typedef struct {
  const Run *run;
  Network *network;
  Stimuli *stimuli;
  Observer observer;
  int total, done, looks;
  BitRows images; /* of one stretch */
  int *letters;
} Training;

static void observe(Training *self, const Rbm *rbm) {
  const int64_t due = (int64_t)self->done * self->observer.points / self->total;
  if (due <= self->looks) return;
  self->looks = (int)due;
  if (rbm) rbm_publish_labels(rbm);
  self->observer.look(self->done, self->observer.context);
}

/* A batch takes the mean of its changes, so `auto` keeps each image's effect until the steps would
   grow too large to be stable. */
static float learning_rate(const Parameters *parameters, Stage stage) {
  const double given = parameter_real(parameters, stage.is_rbm ? "rbm_rate" : "bp_rate");
  const int images = MIN(parameter_int(parameters, "batch_size"), 10);
  return (float)(isnan(given) ? (stage.is_rbm ? 0.007 : 0.12) * images : given);
}

static Status run_stage(Training *self, Stage stage) {
  const Run *run = self->run;
  const int batch = self->network->batch;
  const float rate = learning_rate(run->parameters, stage);
  g_autoptr(Rbm) rbm =
      stage.is_rbm ? rbm_create(self->network, stage.level, stage.with_labels, run->key) : NULL;
  for (int left = stage.presentations, count = 0; left > 0; left -= count) {
    count = MIN(self->network->stretch, left);
    stimuli_draw(self->stimuli, count, self->letters, self->images);
    for (int at = 0; rbm && at < count; at += batch)
      rbm_step(rbm, bit_rows_from(self->images, at), self->letters + at, MIN(batch, count - at),
               rate);
    if (!rbm) backprop_learn(self->network, self->images, self->letters, count, rate, stage.level);
    self->done += count;
    if (self->observer.points) observe(self, rbm);
    TRY(run->host->poll(run->host, (double)self->done / self->total));
  }
  return PERCEPT_OK;
}

Status training_run(const Run *run, Network *network, Stimuli *stimuli, Observer observer) {
  g_auto(BitRows) images = bit_rows_create(network->stretch, stimuli->pool->pixels);
  g_autofree int *letters = g_new0(int, network->stretch);
  Training self = {run, network, stimuli, observer, parameter_int(run->parameters, "presentations"),
                   0,   0,       images,  letters};
  Stage stages[MOST_STAGES];
  const int count = training_stages(run->parameters, stages);
  for (int s = 0; s < count; s++) TRY(run_stage(&self, stages[s]));
  return PERCEPT_OK;
}
