/* The listener of the softmax decoder: a word's score is state . weights - threshold. */
#include "base/memory.h"
#include "cohort/listeners/graded.h"
#include "cohort/listeners/likeness.h"
#include "cohort/vector/beliefs.h"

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
  g_autofree float *scratch =
      aligned_new(float, (size_t)round_up(count, 4 * LANES) * layer->stride);
  belief_kernels()->multiply((Vectors){states, count}, (Vectors){layer->weights, words},
                             layer->stride, scratch, scores);
  for (size_t step = 0; step < (size_t)count; step++)
    for (int i = 0; i < words; i++) scores[step * words + i] -= layer->thresholds[i].threshold;
  return PERCEPT_OK;
}

static double score(const Listener *listener, const Percept *percept, int word) {
  return word_margin(listener->network->layer, word,
                     states_row(percept->rows->states, percept->row));
}

/* A state is junk if it lies as far from the word's as other words do, besides what noise adds.
   A recording is never heard so nearly right that this would tell. */
static WordFit fit(Graded *graded, const Percept *end, Choice choice) {
  Softmax *self = (Softmax *)graded;
  const CohortNetwork *network = graded->listener.network;
  InputNoise noise = end->rows->listening->noise;
  noise.key = network->run->steady_key;
  if (self->junk_noise != noise.deviation) {
    self->junk_noise = noise.deviation;
    self->spacing = distance_between_words(network);
    self->junk_from = hypot(self->spacing, distance_by_noise(network, noise));
  }
  const double distance =
      distance_from_word(network, states_row(end->rows->states, end->row), choice.word);
  const bool recorded = sound_placement(end->rows->heard[end->row].sounds[0]) != NULL;
  return (WordFit){0 - distance / self->spacing, !recorded && distance >= self->junk_from};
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
