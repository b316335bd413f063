#include "cohort/learning/softmax/softmax.h"

#include "base/memory.h"
#include "cohort/input/mishearing.h"
#include "cohort/learning/shared/training.h"
#include "cohort/learning/softmax/descent.h"

/* Besides one whenever the job stops. Each adds all of the weights to the checkpoint. */
enum { MOST_CHECKPOINTS = 8 };

typedef struct {
  CohortNetwork *network;
  TokenStream stream;
  Topology *alone;
  Training training;
  Descent *descent;
  Coarse *made; /* the states of the set that this rank makes for all */
} Trainer;

static void trainer_clear(Trainer *self) {
  g_free(self->made);
  descent_destroy(self->descent);
  training_clear(&self->training);
  topology_destroy(self->alone);
  token_stream_clear(&self->stream);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trainer, trainer_clear)

typedef struct {
  Stages *stages;
  size_t stride;
  float *rows;
  int count, wanted;
} Sample;

static Status add_to_sample(Range states, float *rows, void *context) {
  Sample *sample = context;
  const int count = MIN(states.count, sample->wanted - sample->count);
  memcpy(sample->rows + sample->count * sample->stride, rows,
         count * sample->stride * sizeof(float));
  sample->count += count;
  return stages_poll(sample->stages, (double)sample->count / sample->wanted);
}

/* Collective. Each rank whitens for itself, so that the bits do not depend on their number. */
static Status begin_training(Trainer *self) {
  CohortNetwork *network = self->network;
  const Field *field = network->field;
  const int wanted = whitening_sample(field->units);
  g_autofree float *rows = aligned_new(float, (size_t)wanted * field->stride);
  Sample sample = {
      .stages = &network->stages, .stride = field->stride, .rows = rows, .wanted = wanted};
  Status status = PERCEPT_OK;
  for (int number = token_stream_sets(&self->stream); sample.count < wanted && status == PERCEPT_OK;
       number++) {
    g_auto(TokenSet) set = token_set_draw(&self->stream, number);
    status = token_set_settle(&set, &self->stream, add_to_sample, &sample, &(int){0});
  }
  TRY(stages_agree(&network->stages, status));
  const StateSource source = state_source_of(rows, wanted, field->units, field->stride);
  return training_begin(&self->training, network, &source, self->alone);
}

static Status add_to_made(Range states, float *rows, void *context) {
  const Trainer *self = context;
  const Whitening *whitening = self->training.whitening;
  whiten_and_round(whitening, rows, states.count,
                   coarse_row(self->made, states.first, whitening->stride));
  return stages_poll(&self->network->stages, -1);
}

static size_t set_bytes(const Trainer *self, const TokenSet *set) {
  return set->example_count * coarse_bytes(self->network->field->stride);
}

/* Collective. The rate falls in a line to 0 at the stream's end. */
static void learn_set(Trainer *self, const TokenSet *set, int maker) {
  MPI_Comm comm = self->network->run->comm;
  g_autofree Coarse *states = maker == comm_rank(comm) ? g_steal_pointer(&self->made)
                                                       : memory_aligned(set_bytes(self, set));
  MPI_Bcast(states, narrow(set_bytes(self, set)), MPI_BYTE, maker, comm);
  const double left = 1 - (double)set->number / (double)token_stream_sets(&self->stream);
  petsc_event_begin(EVENT_SOLVE);
  descent_learn(self->descent, set, states, self->network->options.learning.rate * left);
  petsc_event_end(EVENT_SOLVE, 0);
}

/* Collective: each rank makes one of `count` sets, and all learn them in turn. Nothing is learnt
   unless it succeeds. */
static Status learn_sets(Trainer *self, int64_t first, int count, int *unsettled) {
  Stages *stages = &self->network->stages;
  const int rank = comm_rank(stages->run->comm);
  g_auto(TokenSet) own = rank < count ? token_set_draw(&self->stream, first + rank) : (TokenSet){0};
  if (rank < count) self->made = memory_aligned(set_bytes(self, &own));
  int own_unsettled = 0;
  Status status = stages_poll(stages, (double)first / (double)token_stream_sets(&self->stream));
  if (rank < count && status == PERCEPT_OK)
    status = token_set_settle(&own, &self->stream, add_to_made, self, &own_unsettled);
  TRY(stages_agree(stages, status));
  comm_reduce(stages->run->comm, &own_unsettled, 1, MPI_INT, MPI_SUM);
  *unsettled += MIN(own_unsettled, INT_MAX / 2 - *unsettled);
  for (int maker = 0; maker < count; maker++) {
    g_auto(TokenSet) other =
        maker == rank ? (TokenSet){0} : token_set_draw(&self->stream, first + maker);
    learn_set(self, maker == rank ? &own : &other, maker);
    (void)stages_poll(stages, -1); /* the next sets ask again */
  }
  return PERCEPT_OK;
}

static Status learn_stream(Trainer *self) {
  const Run *run = self->network->run;
  const Range own = self->network->layer->words;
  Training *training = &self->training;
  const int sets = token_stream_sets(&self->stream);
  Status status = PERCEPT_OK;
  for (int saved = training->sets; training->sets < sets && status == PERCEPT_OK;) {
    const int count = MIN(comm_size(run->comm), sets - training->sets);
    status = learn_sets(self, training->sets, count, &self->network->unsettled_in_training);
    if (status == PERCEPT_OK) training->sets += count;
    const bool far_enough = (int64_t)(training->sets - saved) * MOST_CHECKPOINTS >= sets;
    int due = status != PERCEPT_OK ||
              (far_enough && comm_rank(run->comm) == 0 && run->host->checkpoint_due(run->host));
    MPI_Bcast(&due, 1, MPI_INT, 0, run->comm);
    if (!due || training->sets == saved) continue;
    for (int word = own.first; word < own.first + own.count; word++)
      g_array_append_val(training->unsaved, word);
    checkpoint_save(training);
    saved = training->sets;
  }
  return status;
}

/* Afterwards a word's score is state . weights - threshold. A word has the same place in a block of
   the same size on any number of ranks, so the BLAS rounds it alike. */
static void fold_whitening(const Whitening *whitening, OutputLayer *layer) {
  enum { BLOCK = 256 };
  const size_t stride = layer->stride;
  const int end = layer->words.first + layer->words.count;
  g_autofree float *block = aligned_new(float, BLOCK *stride);
  for (int first = layer->words.first; first < end; first += BLOCK - first % BLOCK) {
    const size_t bytes = MIN(BLOCK - first % BLOCK, end - first) * stride * sizeof(float);
    float *rows = block + first % BLOCK * stride;
    memcpy(rows, word_weights(layer, first), bytes);
    whitening_fold(whitening, block, BLOCK);
    memcpy(word_weights(layer, first), rows, bytes);
  }
  for (int word = layer->words.first; word < end; word++)
    word_thresholds(layer, word)->zero =
        word_thresholds(layer, word)->threshold + (float)word_score(layer, word, whitening->mean);
  output_layer_set_threshold(layer, 0);
}

Status softmax_train(CohortNetwork *network) {
  const Run *run = network->run;
  const LearningOptions *options = &network->options.learning;
  network->mishearing = mishearing_of_run(run, network->vocabulary, options->confusion_rate);
  network->channel = channel_create(network->mishearing, network->vocabulary->phone_count,
                                    options->deletion_rate, options->insertion_rate);
  g_auto(Trainer) self = {.network = network,
                          .stream = token_stream_create(network),
                          .alone = topology_create(MPI_COMM_SELF)};
  stages_enter(&network->stages, STAGE_WHITEN);
  TRY(begin_training(&self));

  stages_enter(&network->stages, STAGE_TRAIN);
  self.descent = descent_create(run->comm, run->key, network->vocabulary->word_count,
                                network->field->units, network->layer);
  TRY(learn_stream(&self));
  fold_whitening(self.training.whitening, network->layer);
  return PERCEPT_OK;
}
