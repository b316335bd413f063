#include "cohort/listeners/scorer.h"

#include "base/memory.h"
#include "linalg/blas.h"

Scorer scorer_create(const CohortNetwork *network, int length, const double *priors) {
  const OutputLayer *layer = network->layer;
  const Candidates candidates = candidates_create(network, length, priors);
  const size_t count = candidates.count, stride = layer->stride;
  Scorer self = {.network = network,
                 .candidates = candidates,
                 .weights = layer->weights,
                 .products = g_new(float, SCORED_AT_ONCE *count + 1),
                 .scores = g_new(double, count + 1)};
  if (length == ANY_LENGTH) return self;
  self.own_weights = aligned_new(float, count *stride);
  self.weights = self.own_weights;
  for (size_t i = 0; i < count; i++)
    memcpy(self.own_weights + i * stride, word_weights(layer, candidates.words[i]),
           stride * sizeof(float));
  return self;
}

void scorer_clear(Scorer *self) {
  candidates_clear(&self->candidates);
  g_free(self->own_weights);
  g_free(self->products);
  g_free(self->scores);
}

const double *scorer_scores(Scorer *self, int state) {
  const float *products = self->products + (size_t)state * self->candidates.count;
  for (int i = 0; i < self->candidates.count; i++)
    self->scores[i] = (double)products[i] -
                      word_thresholds(self->network->layer, self->candidates.words[i])->threshold;
  return self->scores;
}

void scorer_believe(Scorer *self, const float *states, const int *phones_heard, int count,
                    Belief *beliefs) {
  if (self->candidates.count)
    blas_dots(count, self->candidates.count, self->network->layer->stride, states, self->weights,
              self->products);
  for (int state = 0; state < count; state++)
    beliefs[state] =
        belief_form(&self->candidates, scorer_scores(self, state), phones_heard[state]);
  beliefs_join(self->network->run->comm, beliefs, count);
}
