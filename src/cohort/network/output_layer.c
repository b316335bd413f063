#include "cohort/network/output_layer.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/dispatch.h"

OutputLayer *output_layer_create(Range words, int stride) {
  OutputLayer *layer = g_new(OutputLayer, 1);
  *layer = (OutputLayer){.words = words,
                         .stride = stride,
                         .weights = aligned_new(float, (size_t)stride *words.count),
                         .thresholds = g_new0(Thresholds, words.count + 1),
                         .clean_thresholds = g_new0(float, words.count + 1)};
  for (int i = 0; i < words.count; i++) layer->thresholds[i].ceiling = INFINITY;
  return layer;
}

void output_layer_destroy(OutputLayer *layer) {
  if (!layer) return;
  g_free(layer->weights);
  g_free(layer->thresholds);
  g_free(layer->clean_thresholds);
  g_free(layer);
}

double word_score(const OutputLayer *layer, int word, const float *state) {
  return kernels.dot(state, word_weights(layer, word), layer->stride);
}

double word_margin(const OutputLayer *layer, int word, const float *state) {
  return word_score(layer, word, state) - word_thresholds(layer, word)->threshold;
}

bool word_is_active(const OutputLayer *layer, int word, const float *state) {
  return word_score(layer, word, state) > word_thresholds(layer, word)->threshold;
}

void output_layer_set_threshold(const OutputLayer *layer, float threshold) {
  for (int i = 0; i < layer->words.count; i++)
    layer->thresholds[i].threshold = layer->thresholds[i].zero + threshold;
}
