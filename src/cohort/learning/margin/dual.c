#include "cohort/learning/margin/dual.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/run/stages.h"
#include "kernels/dispatch.h"

static const float BIAS_WEIGHT = 0.2F, UPPER_BOUND = 200, TOLERANCE = 0.02F;
/* The bias couples all examples, so full steps overshoot, and take more sweeps than these. */
static const float STEP = 0.6F;
enum { MOST_SWEEPS = 200 };

struct Dual {
  _Alignas(LANES * sizeof(float)) float gram[LARGEST_WORKING_SET * LARGEST_WORKING_SET];
  float outputs[LARGEST_WORKING_SET];
  const SharedRows *whitened;
  int stride;
  const Coarse *rows[LARGEST_WORKING_SET];
  float step_sizes[LARGEST_WORKING_SET]; /* STEP over the diagonal */
};

Dual *dual_create(const SharedRows *whitened, int stride) {
  Dual *self = aligned_new(Dual, 1);
  self->whitened = whitened;
  self->stride = stride;
  return self;
}

/* Fills in z_i.z_j / s + B, and returns 1 / s. */
static float build_gram(Dual *self, const Example *examples, size_t count, size_t width) {
  for (size_t i = 0; i < count; i++) self->rows[i] = whitened_row(self->whitened, examples[i].row);
  coarse_kernels()->gram(self->gram, (int)width, self->rows, (int)count, self->stride);
  float trace = 1e-12F;
  for (size_t i = 0; i < count; i++) trace += self->gram[i * width + i];
  const float scale = (float)count / trace;
  for (size_t i = 0; i < count; i++) {
    float *row = self->gram + i * width;
    for (size_t j = 0; j < count; j++) row[j] = row[j] * scale + BIAS_WEIGHT;
    for (size_t j = count; j < width; j++) row[j] = 0;
    self->step_sizes[i] = STEP / row[i];
  }
  return scale;
}

/* Coordinate descent. Returns the largest change that it made to an example's output. */
static float sweep(Dual *self, Example *examples, int count, int width) {
  float largest = 0;
  for (size_t i = 0; i < (size_t)count; i++) {
    Example *example = &examples[i];
    const float *row = self->gram + i * width, target = example->target;
    if (example->weight == 0 && target * self->outputs[i] >= 1) continue;
    const float wanted =
        target * (example->weight + (target - self->outputs[i]) * self->step_sizes[i]);
    const float change = target * CLAMP(wanted, 0, UPPER_BOUND) - example->weight;
    if (change == 0) continue;
    example->weight += change;
    kernels.add_scaled(self->outputs, change, row, width);
    largest = MAX(largest, fabsf(change) * row[i]);
  }
  return largest;
}

Solution dual_solve(Dual *self, Example *examples, int count) {
  petsc_event_begin(EVENT_SOLVE);
  const int width = round_up(count, LANES);
  const float scale = build_gram(self, examples, count, width);
  memset(self->outputs, 0, width * sizeof(float));
  for (size_t i = 0; i < (size_t)count; i++)
    if (examples[i].weight != 0)
      kernels.add_scaled(self->outputs, examples[i].weight, self->gram + i * width, width);
  for (int sweeps = 0; sweeps < MOST_SWEEPS; sweeps++)
    if (sweep(self, examples, count, width) <= STEP * TOLERANCE) break;
  float bias = 0;
  for (int i = 0; i < count; i++) bias += BIAS_WEIGHT * examples[i].weight;
  petsc_event_end(EVENT_SOLVE, (double)count * count * self->stride);
  return (Solution){.scale = scale, .bias = bias};
}
