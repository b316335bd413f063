/* This rank's words of the output layer. A word is active exactly when state . weights exceeds its
   threshold. */
#pragma once

#include "base/comm.h"

/* A word's threshold and what it is chosen from, all as state . weights. Checkpoints hold it. */
typedef struct {
  float zero;    /* the threshold with `threshold: 0` */
  float floor;   /* the lowest on its own training states */
  float ceiling; /* a proven bound on all other training states; infinite if unknown */
  float rival;   /* the highest that was found on one of those, if it is above zero */
  float threshold;
} Thresholds;

typedef struct {
  Range words;
  int stride;
  float *weights;
  Thresholds *thresholds;
  float *clean_thresholds; /* the best for states without noise */
} OutputLayer;

OutputLayer *output_layer_create(Range words, int stride);
void output_layer_destroy(OutputLayer *layer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputLayer, output_layer_destroy)

static inline float *word_weights(const OutputLayer *layer, int word) {
  return layer->weights + (size_t)(word - layer->words.first) * layer->stride;
}
static inline Thresholds *word_thresholds(const OutputLayer *layer, int word) {
  return &layer->thresholds[word - layer->words.first];
}

static inline bool layer_owns(const OutputLayer *layer, int word) {
  return word >= layer->words.first && word < layer->words.first + layer->words.count;
}
double word_score(const OutputLayer *layer, int word, const float *state);
/* Its score less its threshold. */
double word_margin(const OutputLayer *layer, int word, const float *state);
bool word_is_active(const OutputLayer *layer, int word, const float *state);

/* For every word, on the decoder's own scale. */
void output_layer_set_threshold(const OutputLayer *layer, float threshold);
