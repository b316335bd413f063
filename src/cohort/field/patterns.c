#include "cohort/field/patterns.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/run/draws.h"

/* Each phone's features less their means over the phones, scaled to a length of 1. */
static double *feature_loadings(const Features *features) {
  const size_t count = features->count, phones = features->phones;
  double *loadings = g_memdup2(features->values, phones * count * sizeof(double));
  for (size_t f = 0; f < count; f++) {
    double mean = 0;
    for (size_t p = 0; p < phones; p++) mean += loadings[p * count + f] / (double)phones;
    for (size_t p = 0; p < phones; p++) loadings[p * count + f] -= mean;
  }
  for (double *row = loadings; row < loadings + phones * count; row += count) {
    double square = 0;
    for (size_t f = 0; f < count; f++) square += row[f] * row[f];
    for (size_t f = 0; square > 0 && f < count; f++) row[f] /= sqrt(square);
  }
  return loadings;
}

static void add_features(Field *field, const Features *features, float deviation, RunKey key) {
  g_autofree double *loadings = feature_loadings(features);
  g_autofree float *pattern = aligned_new(float, field->stride);
  for (int f = 0; f < features->count; f++) {
    Noise noise = noise_from(random_stream(key, DRAW_FEATURE_PATTERN, features->keys[f]));
    memset(pattern, 0, field->stride * sizeof(float));
    kernels.add_gaussian(pattern, field->units, deviation, &noise);
    for (size_t p = 0; p < (size_t)field->phones; p++)
      kernels.add_scaled(field->input_weights + p * field->stride,
                         (float)loadings[p * features->count + f], pattern, field->stride);
  }
}

void patterns_draw(Field *field, const char *const *phones, const Features *features,
                   const FieldOptions *options, RunKey key) {
  const double deviation = options->pattern_deviation;
  const double share = features->count ? options->feature_share : 0;
  for (size_t p = 0; p < (size_t)field->phones; p++) {
    Noise noise = noise_from(random_stream(key, DRAW_PHONE_PATTERN, hash_text(phones[p])));
    kernels.add_gaussian(field->input_weights + p * field->stride, field->units,
                         (float)(deviation * sqrt(1 - share)), &noise);
  }
  if (share > 0) add_features(field, features, (float)(deviation * sqrt(share)), key);
  Noise noise = noise_from(random_stream(key, DRAW_RESTING_PATTERN, 0));
  kernels.add_gaussian(field->resting, field->units, (float)deviation, &noise);
  if (field->silence) {
    noise = noise_from(random_stream(key, DRAW_RESTING_PATTERN, 1));
    kernels.add_gaussian(field->silence, field->units, (float)deviation, &noise);
  }
  FieldOptions settled = *options;
  settled.continuous = false;
  g_autoptr(Field) settling = field_create(&settled, 0);
  field_settle(settling, field->input_weights, field->phones + (field->silence ? 2 : 1));
}
