#include "cohort/listeners/likeness.h"

#include "base/memory.h"

enum { SAMPLE = 128 };

void word_end(const CohortNetwork *network, int word, InputNoise noise, float *state) {
  const Field *field = network->field;
  const int length = word_length(network->vocabulary, word);
  for (int i = 0; i < length + field_hears_silence(field); i++) {
    const Sound sound =
        i < length ? (Sound){word_phones(network->vocabulary, word)[i]} : sound_of_silence();
    field_present(field, sound, i ? state : NULL, state);
    input_noise_add(&noise, i, field, state);
    field_settle(field, state, 1);
  }
}

double squared_distance(const float *one, const float *other, int units) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int unit = 0; unit < units; unit++)
    sum += (double)(one[unit] - other[unit]) * (one[unit] - other[unit]);
  return sum;
}

double distance_from_word(const CohortNetwork *network, const float *state, int word) {
  g_autofree float *clean = aligned_new(float, network->field->stride);
  word_end(network, word, (InputNoise){0}, clean);
  return sqrt(squared_distance(state, clean, network->field->units));
}

double distance_between_words(const CohortNetwork *network) {
  const size_t stride = network->field->stride, words = network->vocabulary->word_count,
               count = MIN(SAMPLE, words);
  g_autofree float *ends = aligned_new(float, count *stride);
  const double pairs = (double)(count * (count - 1)) / 2;
  double sum = 0;
  for (size_t i = 0; i < count; i++) {
    word_end(network, (int)(i * words / count), (InputNoise){0}, ends + i * stride);
    for (size_t other = 0; other < i; other++)
      sum += squared_distance(ends + i * stride, ends + other * stride, network->field->units);
  }
  return pairs > 0 ? sqrt(sum / pairs) : INFINITY;
}

double distance_by_noise(const CohortNetwork *network, InputNoise noise) {
  const size_t words = network->vocabulary->word_count;
  g_autofree float *heard = aligned_new(float, network->field->stride);
  double farthest = 0;
  for (size_t i = 0; noise.deviation > 0 && i < SAMPLE; i++) {
    const int word = (int)(i * words / SAMPLE);
    noise.first_index = i * (LONGEST_WORD + 1);
    word_end(network, word, noise, heard);
    farthest = fmax(farthest, distance_from_word(network, heard, word));
  }
  return farthest;
}
