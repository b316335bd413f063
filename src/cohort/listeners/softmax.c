/* The listener of the softmax decoder: a word's score is state . weights - threshold. */
#include "base/memory.h"
#include "cohort/listeners/graded.h"
#include "cohort/listeners/likeness.h"
#include "cohort/listeners/spoken_words.h"
#include "linalg/blas.h"

/* See whole_word_fit. These parsed clean and misheard sentences best, with 2,000 words. */
static const double SHORTFALL_WEIGHT = 2, ANGLE_WEIGHT = 15;

/* A state is junk if it lies this far from the best word's, as a share of how far other words lie,
 * besides what noise can account for.
 */
static const double JUNK_DISTANCE = 0.9;

typedef struct {
  Graded graded;
  const OutputLayer *layer;
  float *clean_ends; /* as from words_speak_clearly, once whole words are sought */
  double spacing;    /* between words */
  double junk_from;  /* the distance at which a state is junk */
  double junk_noise; /* that those two were found for, or NaN */
} Softmax;

static Status multiply(Graded *graded, const Heard *heard G_GNUC_UNUSED, const float *states,
                       int count, float *scores) {
  const OutputLayer *layer = graded->listener.network->layer;
  const int words = layer->words.count;
  if (words) blas_dots(count, words, layer->stride, states, layer->weights, scores);
  for (size_t step = 0; step < (size_t)count; step++)
    for (int i = 0; i < words; i++) scores[step * words + i] -= layer->thresholds[i].threshold;
  return PERCEPT_OK;
}

static double score(const Listener *listener, const Percept *percept, int word) {
  return word_margin(listener->network->layer, word,
                     states_row(percept->rows->states, percept->row));
}

static WordFit fit(Graded *graded, const Percept *end, Choice choice) {
  Softmax *self = (Softmax *)graded;
  const CohortNetwork *network = graded->listener.network;
  const InputNoise noise = end->rows->listening->noise;
  if (self->junk_noise != noise.deviation) {
    self->junk_noise = noise.deviation;
    self->spacing = distance_between_words(network);
    self->junk_from = hypot(JUNK_DISTANCE * self->spacing, distance_by_noise(network, noise));
  }
  const double distance =
      distance_from_word(network, states_row(end->rows->states, end->row), choice.word);
  return (WordFit){0 - distance / self->spacing, distance >= self->junk_from};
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
    if (!rows->wanted[row]) continue;
    const int words[] = {rows->beliefs[row].leader.word, rows->beliefs[row].top.word};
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
  g_free(self->clean_ends);
}

Listener *softmax_listener_create(CohortNetwork *network) {
  Softmax *self = g_new(Softmax, 1);
  *self = (Softmax){.graded = {.listener = {.has_field = true,
                                            .hears_silence = field_hears_silence(network->field),
                                            .judge = judge,
                                            .score = score,
                                            .clear = clear},
                               .multiply = multiply,
                               .fit = fit},
                    .layer = network->layer,
                    .junk_noise = NAN};
  graded_begin(&self->graded, network);
  return &self->graded.listener;
}
