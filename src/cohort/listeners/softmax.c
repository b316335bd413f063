/* The listener of the softmax decoder: a word's score is state . weights - threshold. */
#include "cohort/listeners/graded.h"
#include "cohort/listeners/likeness.h"
#include "linalg/blas.h"

/* A state is junk if it lies this far from the best word's, as a share of how far other words lie,
 * besides what noise can account for.
 */
static const double JUNK_DISTANCE = 0.9;

typedef struct {
  Graded graded;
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

static void clear(Listener *listener) { graded_clear((Graded *)listener); }

Listener *softmax_listener_create(CohortNetwork *network) {
  Softmax *self = g_new(Softmax, 1);
  *self = (Softmax){.graded = {.listener = {.has_field = true,
                                            .hears_silence = field_hears_silence(network->field),
                                            .judge = graded_judge,
                                            .score = score,
                                            .clear = clear},
                               .multiply = multiply,
                               .fit = fit},
                    .junk_noise = NAN};
  graded_begin(&self->graded, network);
  return &self->graded.listener;
}
