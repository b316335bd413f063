#include "cohort/learning/softmax/descent.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/learning/softmax/batch.h"
#include "cohort/learning/softmax/soundalikes.h"

enum { SAMPLED_WORDS = 256, WORDS_AT_ONCE = 96 };
/* About how many words have examples in a group. */
enum { GROUP_WORDS = 6 };
static const float SMALLEST_TERM = 0.1F;
/* The square of the constant input that carries the bias. */
static const float BIAS_INPUT = 16;

typedef struct {
  int word, state;
  float amount;
} Change;

struct Descent {
  MPI_Comm comm;
  RunKey key;
  int words;
  float usual_square;
  const struct SoftmaxKernels *kernels;
  OutputLayer *layer;
  int8_t *codes; /* of the weights; this and the next two for each of this rank's words */
  Scale *scales;
  bool *listed; /* among the `scored` of a group */
  const int *soundalikes;

  Batch *batch;
  const Coarse *states; /* of the batch, as are the labels */
  const Label *labels;
  uint64_t seed;
  GArray *sample; /* of this rank's words */
  Draw *fresh_draws;
  ScoredWord *scored; /* for one group */
  int scored_count;
  GArray *draws, *changes;
};

double descent_scored_words(double words) {
  return fmin(words, SAMPLED_WORDS + GROUP_WORDS * SOUNDALIKES);
}

bool descent_samples(double words) { return descent_scored_words(words) < words; }

static int8_t *word_coarse_weights(const Descent *self, int word) {
  return self->codes + (size_t)(word - self->layer->words.first) * self->layer->stride;
}

static void coarsen_word(Descent *self, int word) {
  self->scales[word - self->layer->words.first] = self->kernels->coarsen_weights(
      word_coarse_weights(self, word), word_weights(self->layer, word), self->layer->stride);
}

Descent *descent_create(const CohortNetwork *network, const int *soundalikes, float usual_square) {
  OutputLayer *layer = network->layer;
  const Range own = layer->words;
  Descent *self = g_new(Descent, 1);
  *self = (Descent){.comm = network->run->comm,
                    .key = network->run->key,
                    .words = network->vocabulary->word_count,
                    .usual_square = usual_square,
                    .kernels = softmax_kernels(),
                    .layer = layer,
                    .codes = aligned_new(int8_t, (size_t)own.count * layer->stride),
                    .scales = g_new(Scale, own.count + 1),
                    .listed = g_new0(bool, own.count + 1),
                    .soundalikes = soundalikes,
                    .batch = batch_create(layer->stride),
                    .sample = g_array_new(FALSE, FALSE, sizeof(int)),
                    .fresh_draws = g_new(Draw, (size_t)WORDS_AT_ONCE * GROUP_STATES),
                    .scored = g_new(ScoredWord, own.count + 1),
                    .draws = g_array_new(FALSE, FALSE, sizeof(Draw)),
                    .changes = g_array_new(FALSE, FALSE, sizeof(Change))};
  for (int word = own.first; word < own.first + own.count; word++) coarsen_word(self, word);
  return self;
}

void descent_destroy(Descent *self) {
  if (!self) return;
  g_free(self->codes);
  g_free(self->scales);
  g_free(self->listed);
  g_free(self->batch);
  g_array_unref(self->sample);
  g_free(self->fresh_draws);
  g_free(self->scored);
  g_array_unref(self->draws);
  g_array_unref(self->changes);
  g_free(self);
}

static const Coarse *state_at(const Descent *self, int state) {
  return coarse_row(self->states, state, self->layer->stride);
}

static float coarse_score(const Descent *self, int word, int state) {
  const int product = self->kernels->dot_codes(word_coarse_weights(self, word),
                                               state_at(self, state)->codes, self->layer->stride);
  return (float)product * self->scales[word - self->layer->words.first].step *
             self->batch->scales[state] -
         word_thresholds(self->layer, word)->threshold;
}

/* Collective. A state's reference is its word's score. */
static void load_batch(Descent *self, int count, Random *random) {
  Batch *batch = self->batch;
  batch_load(batch, self->states, count);
  for (int s = 0; s < BATCH_STATES; s++) {
    const bool own = s < count && layer_owns(self->layer, self->labels[s].word);
    batch->references[s] = own ? coarse_score(self, self->labels[s].word, s) : 0;
    batch->floors[s] = s < count ? SMALLEST_TERM / self->labels[s].weight : INFINITY;
    batch->seeds[s] = (uint32_t)random_bits(random);
    batch->odds_so_far[s] = 0;
    batch->totals[s] = 0;
    if (own) g_array_append_vals(self->changes, &(Change){self->labels[s].word, s, 1}, 1);
  }
  comm_reduce(self->comm, batch->references, count, MPI_FLOAT, MPI_SUM);
  self->seed = random_bits(random);
}

static uint64_t word_bits(const Descent *self, int word) {
  return random_bits(&(Random){self->seed + word});
}

static double sampled_share(const Descent *self) {
  return self->soundalikes ? (double)SAMPLED_WORDS / self->words : 1;
}

static void draw_sample(Descent *self) {
  const Range own = self->layer->words;
  const uint64_t bound = (uint64_t)(sampled_share(self) * 0x1p32);
  g_array_set_size(self->sample, 0);
  for (int word = own.first; word < own.first + own.count; word++)
    if (word_bits(self, word) >> 32 < bound) g_array_append_val(self->sample, word);
}

/* Unless it is another rank's, or is there already. */
static void add_scored_word(Descent *self, int word, float extra_bias) {
  const int own = word - self->layer->words.first;
  if (!layer_owns(self->layer, word) || self->listed[own]) return;
  self->listed[own] = true;
  self->scored[self->scored_count++] =
      (ScoredWord){.codes = word_coarse_weights(self, word),
                   .scale = self->scales[own],
                   .bias = extra_bias - word_thresholds(self->layer, word)->threshold,
                   .seed = (uint32_t)word_bits(self, word),
                   .word = word};
}

static void choose_scored_words(Descent *self, int group) {
  const int first = group * GROUP_STATES, end = MIN(first + GROUP_STATES, self->batch->count);
  self->scored_count = 0;
  for (int s = first; s < end; s++) {
    const int word = self->labels[s].word;
    if (s > first && word == self->labels[s - 1].word) continue;
    add_scored_word(self, word, 0);
    for (int i = 0; self->soundalikes && i < SOUNDALIKES; i++)
      add_scored_word(self, self->soundalikes[(size_t)word * SOUNDALIKES + i], 0);
  }
  const float for_the_rest = (float)-log(sampled_share(self));
  for (guint i = 0; i < self->sample->len; i++)
    add_scored_word(self, g_array_index(self->sample, int, i), for_the_rest);
  for (int i = 0; i < self->scored_count; i++)
    self->listed[self->scored[i].word - self->layer->words.first] = false;
}

static void score_group(Descent *self, int group) {
  choose_scored_words(self, group);
  for (int at = 0; at < self->scored_count; at += WORDS_AT_ONCE) {
    const int count =
        self->kernels->add_odds(self->batch, group, self->scored + at,
                                MIN(WORDS_AT_ONCE, self->scored_count - at), self->fresh_draws);
    g_array_append_vals(self->draws, self->fresh_draws, count);
  }
}

/* Collective: adds the terms -p_w to the changes. */
static void add_odds(Descent *self) {
  Batch *batch = self->batch;
  g_array_set_size(self->draws, 0);
  draw_sample(self);
  for (int group = 0; group * GROUP_STATES < batch->count; group++) score_group(self, group);
  comm_reduce(self->comm, batch->totals, batch->count, MPI_INT64_T, MPI_SUM);
  for (guint i = 0; i < self->draws->len; i++) {
    const Draw *draw = &g_array_index(self->draws, Draw, i);
    const float probability = draw->odds * ODDS_UNIT / (float)batch->totals[draw->state];
    const float least = batch->floors[draw->state];
    if (probability <= draw->chance * least) continue;
    const Change change = {draw->word, draw->state, -MAX(probability, least)};
    g_array_append_val(self->changes, change);
  }
}

static int by_word(const void *one, const void *other) {
  return ((const Change *)one)->word - ((const Change *)other)->word;
}

static void apply_changes(Descent *self, float rate) {
  const OutputLayer *layer = self->layer;
  g_array_sort(self->changes, by_word); /* stable, so each word's keep their order */
  const Change *changes = (const Change *)self->changes->data;
  for (guint i = 0; i < self->changes->len; i++) {
    const int word = changes[i].word, state = changes[i].state;
    const float square = MAX(state_at(self, state)->scale.square, self->usual_square);
    const float step =
        rate * changes[i].amount * self->labels[state].weight / (square + BIAS_INPUT);
    coarse_kernels()->add_scaled(word_weights(layer, word), step, state_at(self, state),
                                 layer->stride);
    word_thresholds(layer, word)->threshold -= step * BIAS_INPUT;
    if (i + 1 == self->changes->len || changes[i + 1].word != word) coarsen_word(self, word);
  }
  g_array_set_size(self->changes, 0);
}

void descent_learn(Descent *self, Examples examples, double rate) {
  Random random = random_stream(self->key, DRAW_DESCENT, examples.number);
  for (int first = 0; first < examples.count; first += BATCH_STATES) {
    self->states = coarse_row(examples.states, first, self->layer->stride);
    self->labels = examples.labels + first;
    load_batch(self, MIN(BATCH_STATES, examples.count - first), &random);
    add_odds(self);
    apply_changes(self, (float)rate);
  }
}
