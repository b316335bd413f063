#include "cohort/learning/softmax/descent.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/run/draws.h"

enum { MOST_SCORED_WORDS = 4096, WORDS_AT_ONCE = 96 };
static const float SMALLEST_TERM = 0.1F;
/* A state through which more of one word's tokens pass counts for less, to keep the step stable. */
static const float MOST_TOKENS = 2;
/* The square of the constant input that carries the bias. */
static const float BIAS_INPUT = 16;

typedef struct {
  int word, state;
  float amount;
} Change;

struct Descent {
  MPI_Comm comm;
  RunKey key;
  int words, units;
  const struct SoftmaxKernels *kernels;
  OutputLayer *layer;
  int8_t *codes; /* of the weights; this and the next two for each of this rank's words */
  Scale *scales;
  bool *in_set;

  Batch *batch;
  const Coarse *states[BATCH_STATES];
  float tokens[BATCH_STATES], weights[BATCH_STATES];
  Draw *fresh_draws;
  GArray *scored, *draws, *changes;
};

double descent_scored_words(double words) { return fmin(words, MOST_SCORED_WORDS); }

static int8_t *word_coarse_weights(const Descent *self, int word) {
  return self->codes + (size_t)(word - self->layer->words.first) * self->layer->stride;
}

static void coarsen_word(Descent *self, int word) {
  self->scales[word - self->layer->words.first] = self->kernels->coarsen_weights(
      word_coarse_weights(self, word), word_weights(self->layer, word), self->layer->stride);
}

Descent *descent_create(MPI_Comm comm, RunKey key, int words, int units, OutputLayer *layer) {
  const Range own = layer->words;
  Descent *self = g_new(Descent, 1);
  *self = (Descent){.comm = comm,
                    .key = key,
                    .words = words,
                    .units = units,
                    .kernels = softmax_kernels(),
                    .layer = layer,
                    .codes = aligned_new(int8_t, (size_t)own.count * layer->stride),
                    .scales = g_new(Scale, own.count + 1),
                    .in_set = g_new0(bool, own.count + 1),
                    .batch = aligned_new(Batch, 1),
                    .fresh_draws = g_new(Draw, (size_t)WORDS_AT_ONCE * BATCH_STATES),
                    .scored = g_array_new(FALSE, FALSE, sizeof(ScoredWord)),
                    .draws = g_array_new(FALSE, FALSE, sizeof(Draw)),
                    .changes = g_array_new(FALSE, FALSE, sizeof(Change))};
  self->batch->width = layer->stride;
  self->batch->packed = aligned_new(uint8_t, (size_t)BATCH_STATES * layer->stride);
  for (int word = own.first; word < own.first + own.count; word++) coarsen_word(self, word);
  return self;
}

void descent_destroy(Descent *self) {
  if (!self) return;
  g_free(self->codes);
  g_free(self->scales);
  g_free(self->in_set);
  g_free(self->batch->packed);
  g_free(self->batch);
  g_free(self->fresh_draws);
  g_array_unref(self->scored);
  g_array_unref(self->draws);
  g_array_unref(self->changes);
  g_free(self);
}

static void load_states(Descent *self, const Coarse *states, const int *chosen, int count,
                        Random *random) {
  Batch *batch = self->batch;
  batch->count = count;
  for (int s = 0; s < BATCH_STATES; s++) {
    self->states[s] = s < count ? coarse_row(states, chosen[s], batch->width) : NULL;
    if (s < count) self->kernels->pack_state(batch, s, self->states[s]->codes);
    batch->scales[s] = s < count ? self->states[s]->scale.step : 0;
    batch->references[s] = s < count ? -INFINITY : 0;
    batch->floors[s] = INFINITY;
    batch->seeds[s] = (uint32_t)random_bits(random);
    batch->odds_so_far[s] = 0;
    batch->totals[s] = 0;
    self->tokens[s] = 0;
    self->weights[s] = 1;
  }
}

static float coarse_score(const Descent *self, int word, int state) {
  const int product = self->kernels->dot_codes(word_coarse_weights(self, word),
                                               self->states[state]->codes, self->layer->stride);
  return (float)product * self->scales[word - self->layer->words.first].step *
             self->batch->scales[state] -
         word_thresholds(self->layer, word)->threshold;
}

/* Collective. `places` has each state's place in the set's order, of which the batch has those
   from `first`. A state's reference is its best label's score. */
static void load_labels(Descent *self, const TokenSet *set, const int *places, int first) {
  Batch *batch = self->batch;
  for (guint i = 0; i < set->labels->len; i++) {
    const Label *label = &g_array_index(set->labels, Label, i);
    const int state = places[label->example] - first;
    if (state < 0 || state >= batch->count) continue;
    self->tokens[state] += (float)label->tokens;
    self->weights[state] = MIN(self->weights[state], MOST_TOKENS / (float)label->tokens);
    if (!layer_owns(self->layer, label->word)) continue;
    const float score = coarse_score(self, label->word, state);
    batch->references[state] = MAX(batch->references[state], score);
    const Change change = {.word = label->word, .state = state, .amount = (float)label->tokens};
    g_array_append_val(self->changes, change);
  }
  for (int s = 0; s < batch->count; s++)
    batch->floors[s] = SMALLEST_TERM / (self->weights[s] * self->tokens[s]);
  comm_reduce(self->comm, batch->references, batch->count, MPI_FLOAT, MPI_MAX);
}

static void add_scored_word(Descent *self, int word, uint64_t bits, float extra_bias) {
  const ScoredWord entry = {.codes = word_coarse_weights(self, word),
                            .scale = self->scales[word - self->layer->words.first],
                            .bias = extra_bias - word_thresholds(self->layer, word)->threshold,
                            .seed = (uint32_t)bits,
                            .word = word};
  g_array_append_val(self->scored, entry);
}

static void choose_scored_words(Descent *self, uint64_t seed) {
  const Range own = self->layer->words;
  const double share = descent_scored_words(self->words) / self->words;
  const float for_the_rest = (float)-log(share);
  g_array_set_size(self->scored, 0);
  for (int word = own.first; word < own.first + own.count; word++) {
    const uint64_t bits = random_bits(&(Random){seed + word});
    if (self->in_set[word - own.first])
      add_scored_word(self, word, bits, 0);
    else if ((double)(bits >> 32) < share * 0x1p32)
      add_scored_word(self, word, bits, for_the_rest);
  }
}

/* Collective: adds the terms -n p_w to the changes. */
static void add_odds(Descent *self) {
  Batch *batch = self->batch;
  g_array_set_size(self->draws, 0);
  for (guint at = 0; at < self->scored->len; at += WORDS_AT_ONCE) {
    const int count =
        self->kernels->add_odds(batch, &g_array_index(self->scored, ScoredWord, at),
                                (int)MIN(WORDS_AT_ONCE, self->scored->len - at), self->fresh_draws);
    g_array_append_vals(self->draws, self->fresh_draws, count);
  }
  comm_reduce(self->comm, batch->totals, batch->count, MPI_INT64_T, MPI_SUM);
  for (guint i = 0; i < self->draws->len; i++) {
    const Draw *draw = &g_array_index(self->draws, Draw, i);
    const float probability = draw->odds * ODDS_UNIT / (float)batch->totals[draw->state];
    const float least = batch->floors[draw->state];
    if (probability <= draw->chance * least) continue;
    const Change change = {.word = draw->word,
                           .state = draw->state,
                           .amount = -self->tokens[draw->state] * MAX(probability, least)};
    g_array_append_val(self->changes, change);
  }
}

static int by_word(const void *one, const void *other) {
  return ((const Change *)one)->word - ((const Change *)other)->word;
}

static void apply_changes(Descent *self, float rate) {
  const OutputLayer *layer = self->layer;
  const float units = (float)self->units;
  g_array_sort(self->changes, by_word); /* stable, so each word's keep their order */
  const Change *changes = (const Change *)self->changes->data;
  for (guint i = 0; i < self->changes->len; i++) {
    const int word = changes[i].word, state = changes[i].state;
    const float step = rate * changes[i].amount * self->weights[state] /
                       MAX(self->states[state]->scale.square, units);
    coarse_kernels()->add_scaled(word_weights(layer, word), step, self->states[state],
                                 layer->stride);
    word_thresholds(layer, word)->threshold -= step * BIAS_INPUT;
    if (i + 1 == self->changes->len || changes[i + 1].word != word) coarsen_word(self, word);
  }
  g_array_set_size(self->changes, 0);
}

static void mark_words(Descent *self, const TokenSet *set, bool mark) {
  for (guint i = 0; i < set->words->len; i++) {
    const int word = g_array_index(set->words, int, i);
    if (layer_owns(self->layer, word)) self->in_set[word - self->layer->words.first] = mark;
  }
}

void descent_learn(Descent *self, const TokenSet *set, const Coarse *states, double rate) {
  const int count = set->example_count;
  Random random = random_stream(self->key, DRAW_DESCENT, set->number);
  g_autofree int *order = random_permutation(&random, count);
  g_autofree int *places = g_new(int, count);
  for (int place = 0; place < count; place++) places[order[place]] = place;
  mark_words(self, set, true);
  for (int first = 0; first < count; first += BATCH_STATES) {
    load_states(self, states, order + first, MIN(BATCH_STATES, count - first), &random);
    load_labels(self, set, places, first);
    choose_scored_words(self, random_bits(&random));
    add_odds(self);
    apply_changes(self, (float)rate);
  }
  mark_words(self, set, false);
}
