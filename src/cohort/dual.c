#include "cohort/dual.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/dispatch.h"
#include "linalg/blas.h"
#include "linalg/petsc.h"

static const float BIAS_WEIGHT = 0.25F, UPPER_BOUND = 200, TOLERANCE = 0.005F;
enum { MOST_SWEEPS = 200 };

struct Dual {
  const float *whitened;
  int stride, capacity;
  float *gathered, *gram, *outputs;
};

Dual *dual_create(const float *whitened, int stride) {
  Dual *self = g_new(Dual, 1);
  *self = (Dual){whitened,
                 stride,
                 0,
                 NULL,
                 aligned_new(float, LARGEST_WORKING_SET *LARGEST_WORKING_SET),
                 aligned_new(float, LARGEST_WORKING_SET)};
  return self;
}

void dual_destroy(Dual *self) {
  if (!self) return;
  g_free(self->gathered);
  g_free(self->gram);
  g_free(self->outputs);
  g_free(self);
}

/* Fills in z_i.z_j / s + B, and returns 1 / s. */
static float build_gram(Dual *self, const Example *examples, size_t count, size_t width) {
  const size_t stride = self->stride;
  if ((int)width > self->capacity) {
    g_free(self->gathered);
    self->capacity = (int)MIN(2 * width, LARGEST_WORKING_SET);
    self->gathered = aligned_new(float, self->capacity *stride);
  }
  for (size_t i = 0; i < count; i++)
    memcpy(self->gathered + i * stride, self->whitened + examples[i].row * stride,
           stride * sizeof(float));
  blas_gram((int)count, self->stride, self->gathered, self->gram, (int)width);
  float trace = 1e-12F;
  for (size_t i = 0; i < count; i++) trace += self->gram[i * width + i];
  const float scale = (float)count / trace;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < width; j++)
      self->gram[i * width + j] = j < count ? self->gram[i * width + j] * scale + BIAS_WEIGHT : 0;
  return scale;
}

/* Coordinate descent. Returns the largest change that it made to an example's output. */
static float sweep(const Dual *self, Example *examples, int count, int width) {
  float largest = 0;
  for (size_t i = 0; i < (size_t)count; i++) {
    Example *example = &examples[i];
    const float *row = self->gram + i * width, target = example->target;
    if (example->weight == 0 && target * self->outputs[i] >= 1) continue;
    const float wanted = target * (example->weight + (target - self->outputs[i]) / row[i]);
    const float change = target * CLAMP(wanted, 0, UPPER_BOUND) - example->weight;
    if (change == 0) continue;
    example->weight += change;
    kernels.add_scaled(self->outputs, change, row, width);
    largest = MAX(largest, fabsf(change) * row[i]);
  }
  return largest;
}

float dual_solve(Dual *self, Example *examples, int count, float *w) {
  petsc_event_begin(EVENT_SOLVE);
  const int width = round_up(count, LANES);
  const float scale = build_gram(self, examples, count, width);
  memset(self->outputs, 0, width * sizeof(float));
  for (size_t i = 0; i < (size_t)count; i++)
    if (examples[i].weight != 0)
      kernels.add_scaled(self->outputs, examples[i].weight, self->gram + i * width, width);
  for (int sweeps = 0; sweeps < MOST_SWEEPS && sweep(self, examples, count, width) > TOLERANCE;)
    sweeps++;
  float bias = 0;
  memset(w, 0, self->stride * sizeof(float));
  for (size_t i = 0; i < (size_t)count; i++) {
    if (examples[i].weight == 0) continue;
    kernels.add_scaled(w, scale * examples[i].weight, self->gathered + i * self->stride,
                       self->stride);
    bias += BIAS_WEIGHT * examples[i].weight;
  }
  petsc_event_end(EVENT_SOLVE, (double)count * count * self->stride);
  return bias;
}
