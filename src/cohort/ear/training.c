#include "cohort/ear/training.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/ear/excerpts.h"
#include "cohort/ear/gaussians.h"
#include "cohort/ear/optimiser.h"
#include "cohort/run/draws.h"
#include "kernels/kernels.h"

enum { STEP_ROWS = CORPUS_PARTS * PART_ROWS, AUTO_EPOCHS = 45, LEAST_AUTO_STEPS = 800 };
static const float DROPOUT = 0.125F;

typedef struct {
  const Corpus *corpus;
  const Run *run;
  EarNetwork *network;
  EarNetwork *aligner; /* that made the present alignment; NULL before the first */
  int step, steps;
  double adversity;
  Optimiser optimiser;
  float *transposed, *gradient;
  double *chances[CORPUS_PARTS];
  Pass pass;
} Trainer;

static void trainer_clear(Trainer *self) {
  ear_network_destroy(self->network);
  ear_network_destroy(self->aligner);
  optimiser_clear(&self->optimiser);
  g_free(self->transposed);
  g_free(self->gradient);
  for (int part = 0; part < CORPUS_PARTS; part++) g_free(self->chances[part]);
  pass_clear(&self->pass);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trainer, trainer_clear)

EarOptions ear_options(const Parameters *parameters) {
  return (EarOptions){.units = round_up(parameter_int(parameters, "ear_units"), LANES),
                      .epochs = parameter_real(parameters, "ear_epochs"),
                      .adversity = parameter_real(parameters, "ear_adversity")};
}

int ear_training_steps(EarOptions options, double frames) {
  const double epoch = frames / (ROW_FRAMES * STEP_ROWS);
  if (isnan(options.epochs)) return (int)MAX(AUTO_EPOCHS * epoch, LEAST_AUTO_STEPS);
  return (int)MIN(ceil(options.epochs * epoch), INT_MAX / CORPUS_PARTS);
}

static size_t parameter_bytes(const EarNetwork *network) {
  return network->parameter_count * sizeof(float);
}

EarNetwork *ear_aligner(const Corpus *corpus, const EarNetwork *network) {
  g_autofree float *log_priors = corpus_log_priors(corpus, false);
  EarNetwork *aligner = ear_network_create(network->units, corpus->phone_count);
  memcpy(aligner->parameters, network->parameters, parameter_bytes(network));
  float *bias = aligner->parameters + aligner->layers[OUTPUT_LAYER].bias;
  for (int state = 0; state < aligner->states; state++) bias[state] -= log_priors[state];
  return aligner;
}

/* The alignment is not saved, since the aligner gives it again. */
static void save_checkpoint(const Trainer *self) {
  const size_t bytes = parameter_bytes(self->network);
  g_autoptr(Bundle) piece = bundle_create();
  bundle_add_int(piece, EAR_STEP, self->step);
  bundle_add(piece, "parameters", self->network->parameters, bytes);
  bundle_add(piece, "means", self->optimiser.means, bytes);
  bundle_add(piece, "squares", self->optimiser.squares, bytes);
  if (self->aligner) bundle_add(piece, "aligner", self->aligner->parameters, bytes);
  self->run->host->save_piece(self->run->host, piece);
}

static void restore(Trainer *self, const Bundle *piece) {
  const size_t bytes = parameter_bytes(self->network);
  self->step = bundle_int(piece, EAR_STEP);
  memcpy(self->network->parameters, bundle_get(piece, "parameters", NULL), bytes);
  memcpy(self->optimiser.means, bundle_get(piece, "means", NULL), bytes);
  memcpy(self->optimiser.squares, bundle_get(piece, "squares", NULL), bytes);
  const float *aligner = bundle_get(piece, "aligner", NULL);
  if (!aligner) return;
  self->aligner = ear_network_create(self->network->units, self->corpus->phone_count);
  memcpy(self->aligner->parameters, aligner, bytes);
}

static Status align(Trainer *self) {
  const Corpus *corpus = self->corpus;
  if (corpus->needs_aligning)
    TRY(self->aligner ? corpus_align(corpus, false, self->aligner) : gaussians_align(corpus));
  for (int part = 0; part < CORPUS_PARTS; part++) {
    g_free(self->chances[part]);
    self->chances[part] = excerpts_chances(&corpus->parts[part], corpus->phone_count);
  }
  return PERCEPT_OK;
}

/* After a fifth of the steps and after a half, unless the network has learnt too little by then. */
static bool time_to_align(const Trainer *self) {
  enum { LEAST_STEPS = 100 };
  return self->corpus->needs_aligning && self->step >= LEAST_STEPS &&
         (self->step == self->steps / 5 || self->step == self->steps / 2);
}

static void add_gradient_of(Trainer *self, int part) {
  int16_t states[PART_ROWS];
  Random random =
      random_stream(self->run->key, DRAW_EAR_EXCERPTS, (uint64_t)self->step * CORPUS_PARTS + part);
  excerpts_draw(&self->corpus->parts[part], self->chances[part], self->corpus->phone_count,
                self->adversity, &random, &self->pass, states);
  self->pass.dropout = DROPOUT;
  self->pass.random = random;
  ear_network_forward(self->network, &self->pass);
  ear_network_backward(self->network, self->transposed, &self->pass, states, self->gradient);
  optimiser_collect(&self->optimiser, self->network, self->gradient, STEP_ROWS);
}

/* A step is finished even if the job is stopping, so that it can be saved. */
static Status take_step(Trainer *self) {
  Stages *stages = self->corpus->stages;
  ear_network_transpose(self->network, self->transposed);
  for (int part = 0; part < CORPUS_PARTS; part++) {
    if (self->corpus->parts[part].count) add_gradient_of(self, part);
    (void)stages_poll(stages, (double)self->step / self->steps);
  }
  const Status status = stages_agree(stages, PERCEPT_OK);
  optimiser_step(&self->optimiser, self->run->comm, self->step, self->steps, self->network);
  self->step++;
  return status;
}

/* Eight bits of each are as good as 24, and a file of them compresses to less than half. */
static void round_parameters(EarNetwork *network) {
  for (int i = 0; i < network->parameter_count; i++) {
    int exponent = 0;
    const float fraction = frexpf(network->parameters[i], &exponent);
    network->parameters[i] = ldexpf(rintf(fraction * 256), exponent - 8);
  }
}

static Trainer trainer_create(const Corpus *corpus, EarOptions options) {
  EarNetwork *network = ear_network_create(options.units, corpus->phone_count);
  const Run *run = corpus->stages->run;
  const int count = network->parameter_count;
  ear_network_draw(network, random_stream(run->key, DRAW_EAR_WEIGHTS, 0));
  return (Trainer){.corpus = corpus,
                   .run = run,
                   .network = network,
                   .adversity = options.adversity,
                   .steps = ear_training_steps(options, (double)corpus->learning_frames),
                   .optimiser = optimiser_create(network),
                   .transposed = aligned_new(float, count),
                   .gradient = aligned_new(float, count),
                   .pass = pass_create(network, PART_ROWS)};
}

Status ear_train(const Corpus *corpus, EarOptions options, const Bundle *checkpoint,
                 EarNetwork **network) {
  g_auto(Trainer) self = trainer_create(corpus, options);
  Host *host = self.run->host;
  if (checkpoint) restore(&self, checkpoint);
  TRY(align(&self));
  while (self.step < self.steps) {
    if (time_to_align(&self)) {
      ear_network_destroy(self.aligner);
      self.aligner = ear_aligner(corpus, self.network);
      TRY(align(&self));
    }
    const Status status = take_step(&self);
    if (comm_rank(self.run->comm) == 0 && (status == PERCEPT_STOPPED || host->checkpoint_due(host)))
      save_checkpoint(&self);
    TRY(status);
  }
  round_parameters(self.network);
  *network = g_steal_pointer(&self.network);
  return PERCEPT_OK;
}
