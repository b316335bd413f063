#include "cohort/learning/softmax/softmax.h"

#include "base/memory.h"
#include "cohort/learning/shared/training.h"
#include "cohort/learning/softmax/descent.h"
#include "cohort/learning/softmax/soundalikes.h"

/* Besides one whenever the job stops. Each adds all of the weights to the checkpoint. */
enum { MOST_CHECKPOINTS = 8 };

/* The examples of a set, as in descent.h. */
typedef struct {
  int count, room;
  Label *labels;
  Coarse *states;
} Store;

typedef struct {
  CohortNetwork *network;
  TokenStream stream;
  Topology *alone;
  Training training;
  ByteWhitening *whitening;
  float usual_square; /* of the length of a whitened state */
  int *soundalikes;
  Descent *descent;
  Store made, received; /* the set that this rank makes for all, and another's */
} Trainer;

static void trainer_clear(Trainer *self) {
  g_free(self->made.labels);
  g_free(self->made.states);
  g_free(self->received.labels);
  g_free(self->received.states);
  descent_destroy(self->descent);
  g_free(self->soundalikes);
  byte_whitening_destroy(self->whitening);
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

static Status add_to_sample(const Label *labels G_GNUC_UNUSED, float *rows, int given,
                            void *context) {
  Sample *sample = context;
  const int count = MIN(given, sample->wanted - sample->count);
  memcpy(sample->rows + sample->count * sample->stride, rows,
         count * sample->stride * sizeof(float));
  sample->count += count;
  return stages_poll(sample->stages, (double)sample->count / sample->wanted);
}

/* It overwrites the sample. */
static float mean_whitened_square(ByteWhitening *whitening, const Sample *sample) {
  const int stride = (int)sample->stride;
  g_autofree Coarse *group = memory_aligned(GROUP_STATES * coarse_bytes(stride));
  double sum = 0;
  for (int first = 0; first < sample->count; first += GROUP_STATES) {
    const int count = MIN(GROUP_STATES, sample->count - first);
    byte_whitening_apply(whitening, sample->rows + first * sample->stride, count, group);
    for (int s = 0; s < count; s++) sum += coarse_row(group, s, stride)->scale.square;
  }
  return (float)(sum / sample->count);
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
       number++)
    status = token_set_hear(&self->stream, number, add_to_sample, &sample, &(int){0});
  TRY(stages_agree(&network->stages, status));
  const StateSource source = state_source_of(rows, wanted, field->units, field->stride);
  TRY(training_begin(&self->training, network, &source, self->alone));
  self->whitening = byte_whitening_create(self->training.whitening);
  self->usual_square = mean_whitened_square(self->whitening, &sample);
  return PERCEPT_OK;
}

/* Keeps what it holds, and zeroes the new rows as far as a group's end. */
static void store_extend(Store *self, int more, int stride) {
  const size_t row_bytes = coarse_bytes(stride);
  const int padded = round_up(self->count + more, GROUP_STATES);
  if (padded > self->room) {
    self->room = 2 * padded;
    g_autofree Coarse *earlier = self->states;
    self->states = memory_aligned(self->room * row_bytes);
    if (earlier) memcpy(self->states, earlier, self->count * row_bytes);
    self->labels = g_renew(Label, self->labels, self->room);
  }
  self->count += more;
  memset(coarse_row(self->states, self->count, stride), 0, (padded - self->count) * row_bytes);
}

static Status add_to_made(const Label *labels, float *states, int count, void *context) {
  Trainer *self = context;
  const int stride = self->network->field->stride, first = self->made.count;
  store_extend(&self->made, count, stride);
  memcpy(self->made.labels + first, labels, count * sizeof(Label));
  petsc_event_begin(EVENT_WHITEN);
  byte_whitening_apply(self->whitening, states, count,
                       coarse_row(self->made.states, first, stride));
  petsc_event_end(EVENT_WHITEN, 0);
  return stages_poll(&self->network->stages, -1);
}

/* Collective. The rate falls in a line to 0 at the stream's end. */
static void learn_set(Trainer *self, int64_t number, int maker) {
  MPI_Comm comm = self->network->run->comm;
  const int stride = self->network->field->stride;
  Store *store = maker == comm_rank(comm) ? &self->made : &self->received;
  int count = store->count;
  MPI_Bcast(&count, 1, MPI_INT, maker, comm);
  if (store == &self->received) store_extend(store, count, stride);
  MPI_Bcast(store->labels, narrow(count * sizeof(Label)), MPI_BYTE, maker, comm);
  MPI_Bcast(store->states, narrow(count * coarse_bytes(stride)), MPI_BYTE, maker, comm);
  const double left = 1 - (double)number / (double)token_stream_sets(&self->stream);
  petsc_event_begin(EVENT_SOLVE);
  descent_learn(self->descent, (Examples){number, count, store->labels, store->states},
                self->network->options.learning.rate * left);
  petsc_event_end(EVENT_SOLVE, 0);
  store->count = 0;
}

/* Collective: each rank makes one of `count` sets, and all learn them in turn. Nothing is learnt
   unless it succeeds. */
static Status learn_sets(Trainer *self, int64_t first, int count, int *unsettled) {
  Stages *stages = &self->network->stages;
  const int rank = comm_rank(stages->run->comm);
  int own_unsettled = 0;
  Status status = stages_poll(stages, (double)first / (double)token_stream_sets(&self->stream));
  if (rank < count && status == PERCEPT_OK)
    status = token_set_hear(&self->stream, first + rank, add_to_made, self, &own_unsettled);
  TRY(stages_agree(stages, status));
  comm_reduce(stages->run->comm, &own_unsettled, 1, MPI_INT, MPI_SUM);
  *unsettled += MIN(own_unsettled, INT_MAX / 2 - *unsettled);
  for (int maker = 0; maker < count; maker++) {
    learn_set(self, first + maker, maker);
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
  g_auto(Trainer) self = {.network = network,
                          .stream = token_stream_create(network),
                          .alone = topology_create(MPI_COMM_SELF)};
  stages_enter(&network->stages, STAGE_WHITEN);
  TRY(begin_training(&self));

  stages_enter(&network->stages, STAGE_TRAIN);
  if (descent_samples(network->vocabulary->word_count))
    TRY(soundalikes_find(network, self.whitening, &self.soundalikes));
  self.descent = descent_create(network, self.soundalikes, self.usual_square);
  TRY(learn_stream(&self));
  fold_whitening(self.training.whitening, network->layer);
  return PERCEPT_OK;
}
