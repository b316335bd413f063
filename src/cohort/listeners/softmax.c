/* The listener of the softmax decoder: a word's score is state . weights - threshold. */
#include "base/memory.h"
#include "cohort/listeners/graded.h"
#include "cohort/listeners/spoken_words.h"
#include "linalg/blas.h"

/* See whole_word_fit. These parsed clean and misheard sentences best, with 2,000 words. */
static const double SHORTFALL_WEIGHT = 2, ANGLE_WEIGHT = 15;

typedef struct {
  Graded graded;
  const OutputLayer *layer;
  float *weights;    /* of the candidates, if they are of one length */
  float *products;   /* of the last states, by candidate */
  double *scores;    /* of one of them */
  float *clean_ends; /* as from words_speak_clearly, once whole words are sought */
} Softmax;

static Status multiply(Graded *graded, const Heard *heard G_GNUC_UNUSED, const float *states,
                       int count) {
  Softmax *self = (Softmax *)graded;
  const size_t words = graded->candidates.count, stride = self->layer->stride;
  if (!graded->loaded) {
    g_free(self->weights);
    self->weights = graded->length == ANY_LENGTH ? NULL : aligned_new(float, words *stride);
    self->products = g_renew(float, self->products, SCORED_AT_ONCE *words);
    for (size_t i = 0; self->weights && i < words; i++)
      memcpy(self->weights + i * stride, word_weights(self->layer, graded->candidates.words[i]),
             stride * sizeof(float));
  }
  blas_dots(count, (int)words, (int)stride, states,
            self->weights ? self->weights : self->layer->weights, self->products);
  return PERCEPT_OK;
}

static const double *scores(Graded *graded, int step) {
  const Softmax *self = (Softmax *)graded;
  const size_t count = graded->candidates.count;
  for (size_t i = 0; i < count; i++)
    self->scores[i] = (double)self->products[step * count + i] -
                      word_thresholds(self->layer, graded->candidates.words[i])->threshold;
  return self->scores;
}

static double score(const Listener *listener, const Percept *percept, int word) {
  return word_margin(listener->network->layer, word,
                     states_row(percept->rows->states, percept->row));
}

static double clean_score(const Graded *graded, int word) {
  return graded->listener.network->clean_scores[word];
}

/* A softmax tells words apart, but not a word from what is no word. So the field is compared with
   the state that the word leaves when it is heard right, by the word's score and by the angle. */
static double whole_word_fit(const Softmax *self, const Rows *rows, int row, int word) {
  const OutputLayer *layer = self->layer;
  const float *heard = states_row(rows->states, row);
  const float *clean = self->clean_ends + (size_t)(word - layer->words.first) * layer->stride;
  const double shortfall = word_score(layer, word, clean) - word_score(layer, word, heard);
  const double lengths =
      sqrt(kernels.dot(heard, heard, layer->stride) * kernels.dot(clean, clean, layer->stride));
  const double cosine = lengths > 0 ? kernels.dot(heard, clean, layer->stride) / lengths : 1;
  return -SHORTFALL_WEIGHT * MAX(0, shortfall) -
         ANGLE_WEIGHT * rows->heard[row].count * (1 - cosine);
}

/* Of the whole words, it lists the likeliest with the prior and without. */
static Status judge(Listener *listener, Rows *rows, Range range) {
  Softmax *self = (Softmax *)listener;
  TRY(graded_judge(listener, rows, range));
  if (rows->listening->listed != LIST_WHOLE) return PERCEPT_OK;
  if (!self->clean_ends) TRY(words_speak_clearly(listener->network, &self->clean_ends));
  for (int row = range.first; row < range.first + range.count; row++) {
    const int words[] = {rows->beliefs[row].whole.leader, rows->beliefs[row].whole.top_scorer};
    for (int i = 0; i <= (words[1] != words[0]); i++) {
      if (!layer_owns(self->layer, words[i])) continue;
      const Activation activation = {row, words[i], whole_word_fit(self, rows, row, words[i])};
      g_array_append_val(rows->activations, activation);
    }
  }
  return PERCEPT_OK;
}

static void clear(Listener *listener) {
  Softmax *self = (Softmax *)listener;
  graded_clear(&self->graded);
  g_free(self->weights);
  g_free(self->products);
  g_free(self->scores);
  g_free(self->clean_ends);
}

Listener *softmax_listener_create(CohortNetwork *network) {
  Softmax *self = g_new(Softmax, 1);
  *self = (Softmax){
      .graded = {.listener = {.has_field = true, .judge = judge, .score = score, .clear = clear},
                 .multiply = multiply,
                 .scores = scores,
                 .clean_score = clean_score},
      .layer = network->layer,
      .scores = g_new(double, network->layer->words.count + 1)};
  graded_begin(&self->graded, network);
  return &self->graded.listener;
}
