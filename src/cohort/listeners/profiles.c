#include "cohort/listeners/profiles.h"

#include "base/memory.h"
#include "cohort/listeners/likeness.h"

static int sampled_word(const Profiles *self, int index) {
  return index * (self->network->vocabulary->word_count / self->count);
}

void profile_of_state(const Profiles *self, const float *state, float *profile) {
  const int stride = self->network->layer->stride;
  for (int i = 0; i < self->count; i++)
    profile[i] = (float)kernels.dot(state, self->weights + (size_t)i * stride, stride);
}

static const float *clean_profile(Profiles *self, int word) {
  if (!self->clean->pdata[word]) {
    g_autofree float *end = aligned_new(float, self->network->field->stride);
    word_end(self->network, word, (InputNoise){0}, end);
    self->clean->pdata[word] = g_new0(float, self->count);
    profile_of_state(self, end, self->clean->pdata[word]);
  }
  return self->clean->pdata[word];
}

double profile_distance(Profiles *self, const float *profile, int word) {
  if (self->spacing == 0) return 0;
  return sqrt(squared_distance(profile, clean_profile(self, word), self->count)) / self->spacing;
}

static void share_sample(Profiles *self, float *thresholds) {
  const OutputLayer *layer = self->network->layer;
  const size_t stride = layer->stride;
  for (int i = 0; i < self->count; i++) {
    const int word = sampled_word(self, i);
    if (!layer_owns(layer, word)) continue;
    memcpy(self->weights + i * stride, word_weights(layer, word), stride * sizeof(float));
    thresholds[i] = word_thresholds(layer, word)->threshold;
  }
  comm_reduce(self->network->run->comm, self->weights, self->count * stride, MPI_FLOAT, MPI_SUM);
  comm_reduce(self->network->run->comm, thresholds, self->count, MPI_FLOAT, MPI_SUM);
}

Profiles profiles_create(const CohortNetwork *network) {
  const int count = MIN(PROFILE_WORDS, network->vocabulary->word_count);
  Profiles self = {.network = network,
                   .count = count,
                   .weights = aligned_new(float, (size_t)count * network->layer->stride),
                   .clean = g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_set_size(self.clean, network->vocabulary->word_count);
  float thresholds[PROFILE_WORDS] = {0};
  share_sample(&self, thresholds);
  double squares = 0;
  for (int i = 0; i < count; i++) {
    const float *profile = clean_profile(&self, sampled_word(&self, i));
    self.mean_clean_score += (double)(profile[i] - thresholds[i]) / count;
    for (int other = 0; other < i; other++)
      squares += squared_distance(profile, clean_profile(&self, sampled_word(&self, other)), count);
  }
  self.spacing = count > 1 ? sqrt(2 * squares / (count * (count - 1))) : 0;
  return self;
}

void profiles_clear(Profiles *self) {
  g_free(self->weights);
  g_ptr_array_unref(self->clean);
}
