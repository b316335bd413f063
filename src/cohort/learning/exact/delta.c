/* The `delta` decoder: the paper's formula as printed, on the linear output, with targets of +1
   and -1.

       dW = eta F (Target - F . W)

   Within a stretch of rows, each error depends linearly on the earlier ones, so they are all found
   by one triangular solve, and the weights are those of the row-by-row rule. */
#include "base/memory.h"
#include "cohort/learning/exact/learner.h"
#include "linalg/blas.h"

typedef struct {
  const Learner *learner;
  const Word *words;
  int count, batch;
  float eta;
  float *weights, *states, *errors, *overlaps;
} Rule;

static void learn_stretch(const Rule *rule, const int *rows, int count) {
  const int stride = rule->learner->layer->stride, words = rule->count;
  for (size_t i = 0; i < (size_t)count; i++)
    states_read(rule->learner->states, rows[i], rule->states + i * stride);
  blas_dots(count, words, stride, rule->states, rule->weights, rule->errors);
  blas_gram(count, stride, rule->states, rule->overlaps);
  for (int i = 0; i < count; i++) {
    float *errors = rule->errors + (size_t)i * words;
    for (int w = 0; w < words; w++)
      errors[w] = (word_wants(rule->learner, &rule->words[w], rows[i]) ? 1.0F : -1.0F) - errors[w];
    for (int j = 0; j < i; j++)
      rule->overlaps[i * count + j] *= j / rule->batch < i / rule->batch ? rule->eta : 0;
  }
  blas_solve_unit_lower(count, words, rule->overlaps, rule->errors);
  blas_add_outer(words, stride, count, rule->eta, rule->errors, rule->states, rule->weights);
}

static Status learn_block(const Learner *learner, const Word *words, int count) {
  const States *states = learner->states;
  const size_t stride = learner->layer->stride;
  const int batch = learner->options->batch, stretch = LARGEST_DECODER_BATCH / batch * batch;
  const double square = kernels.dot(states->field->resting, states->field->resting, (int)stride);
  g_autofree float *weights = aligned_new(float, stride *count);
  g_autofree float *gathered = aligned_new(float, (size_t)stretch *stride);
  g_autofree float *errors = aligned_new(float, stretch *count);
  g_autofree float *overlaps = aligned_new(float, (size_t)stretch *stretch);
  const Rule rule = {.learner = learner,
                     .words = words,
                     .count = count,
                     .batch = batch,
                     .eta = (float)(learner->options->rate / (batch * MAX(square, 1))),
                     .weights = weights,
                     .states = gathered,
                     .errors = errors,
                     .overlaps = overlaps};
  for (int epoch = 0; epoch < learner->options->epochs; epoch++) {
    g_autofree int *order = epoch_order(learner, epoch);
    for (int at = 0; at < states->count; at += stretch) {
      learn_stretch(&rule, order + at, MIN(stretch, states->count - at));
      TRY(stages_poll(learner->stages, -1));
    }
  }
  for (int w = 0; w < count; w++)
    memcpy(word_weights(learner->layer, words[w].number), weights + w * stride,
           stride * sizeof(float));
  return PERCEPT_OK;
}

Status delta_train(CohortNetwork *network) { return train_in_blocks(network, learn_block); }
