#include "cohort/field/field.h"

#include <math.h>

#include "base/memory.h"

/* Taps under a thousandth of the peak are cut, which is at 3.72 widths. Returns the radius. */
static int gaussian_taps(double width, double strength, float *taps) {
  const int radius = MIN((int)(3.72 * width), WIDEST_RADIUS);
  double sum = 0;
  /* Rounding to single precision hides the last bit, in which C libraries differ. */
  for (int d = 0; d <= radius; d++) {
    taps[d] = (float)exp(-d * d / (2 * width * width));
    sum += (d ? 2 : 1) * (double)taps[d];
  }
  for (int d = 0; d <= radius; d++) taps[d] = (float)(taps[d] * sqrt(strength) / sum);
  return radius;
}

Field *field_create(const FieldOptions *options, int phones) {
  const Motion settling = {
      .retention = 1, .gain = 1, .rate = options->rate, .steps = options->step_limit};
  const Motion motion = options->continuous ? options->motion : settling;
  Field *field = g_new0(Field, 1);
  field->continuous = options->continuous;
  field->retention = (float)motion.retention;
  field->drift = (float)motion.drift;
  field->gain = (float)motion.gain;
  Dynamics *dynamics = &field->dynamics;
  *dynamics = (Dynamics){.side = options->side,
                         .step_limit = motion.steps,
                         .rate = (float)motion.rate,
                         .bias = (float)options->bias,
                         .tolerance = options->continuous ? 0 : (float)options->tolerance};
  dynamics->near_radius =
      gaussian_taps(options->excitation_width, options->excitation, dynamics->near);
  dynamics->far_radius =
      gaussian_taps(options->inhibition_width, options->inhibition, dynamics->far);
  field->units = dynamics->side * dynamics->side;
  field->stride = round_up(field->units, LANES);
  field->phones = phones;
  field->input_weights = aligned_new(float, (size_t)(phones + 2) * field->stride);
  field->resting = field->input_weights + (size_t)phones * field->stride;
  field->silence = options->hears_silence ? field->resting + field->stride : NULL;
  field->scratch = aligned_new(float, settle_scratch(dynamics->side));
  field->drifted = aligned_new(float, field->stride);
  field->unmoved = aligned_new(float, field->stride);
  return field;
}

void field_destroy(Field *field) {
  if (!field) return;
  g_free(field->input_weights);
  g_free(field->dead_units);
  g_free(field->scratch);
  g_free(field->drifted);
  g_free(field->unmoved);
  g_free(field);
}

/* On a small torus, a filter may reach one offset from both sides. */
static float wrapped_tap(const float *taps, int radius, int side, int offset) {
  float sum = 0;
  for (int d = -radius; d <= radius; d++)
    if ((d - offset) % side == 0) sum += taps[abs(d)];
  return sum;
}

static float filter_weight(const float *taps, int radius, int side, int unit) {
  return wrapped_tap(taps, radius, side, unit / side) *
         wrapped_tap(taps, radius, side, unit % side);
}

float field_lateral_weight(const Field *field, int unit) {
  const Dynamics *dynamics = &field->dynamics;
  return filter_weight(dynamics->near, dynamics->near_radius, dynamics->side, unit) -
         filter_weight(dynamics->far, dynamics->far_radius, dynamics->side, unit);
}

void field_lesion(Field *field, double share, Random random) {
  g_free(field->dead_units);
  field->dead_units = random_permutation(&random, field->units);
  field->dead_count = (int)lround(share * field->units);
}

static void add_phone(const Field *field, PhoneShare part, float *u) {
  if (part.share == 0) return;
  const float *weights = part.phone == SILENT_PHONE
                             ? field->silence
                             : field->input_weights + (size_t)part.phone * field->stride;
  kernels.add_scaled(u, field->gain * part.share, weights, field->stride);
}

static void retain(const Field *field, const float *previous, float *u) {
  const size_t wrapped = (size_t)DRIFT_ROWS * field->dynamics.side, rest = field->units - wrapped;
  if (field->drift > 0) {
    memcpy(field->drifted, previous + wrapped, rest * sizeof(float));
    memcpy(field->drifted + rest, previous, wrapped * sizeof(float));
  }
  settle_kernels()->retain(u, field->retention * (1 - field->drift), previous, field->stride);
  if (field->drift > 0)
    kernels.add_scaled(u, field->retention * field->drift, field->drifted, field->stride);
}

/* The potentials from which a state came, with 0 for those below 0. */
static void find_potentials(const Field *field, const float *state, float *u) {
#pragma omp simd
  for (int i = 0; i < field->stride; i++) u[i] = state[i] / (1 - state[i]);
}

void field_present(const Field *field, Sound sound, const float *previous, float *u) {
  const float faintness = sound_faintness(sound);
  if (!previous) previous = field->resting;
  if (faintness > 0) find_potentials(field, previous, field->unmoved);
  retain(field, previous, u);
  if (!sound.mixture) add_phone(field, (PhoneShare){sound.phone, 1}, u);
  for (int i = 0; sound.mixture && i < sound.mixture->count; i++)
    add_phone(field, sound.mixture->parts[i], u);
  if (faintness > 0) {
    settle_kernels()->retain(u, 1 - faintness, u, field->stride);
    kernels.add_scaled(u, faintness, field->unmoved, field->stride);
  }
  for (int i = 0; i < field->dead_count; i++) u[field->dead_units[i]] = DEAD_UNIT;
}

void field_add_noise(const Field *field, double deviation, Noise *noise, float *u) {
  kernels.add_gaussian(u, field->units, field->gain * (float)deviation, noise);
}

int field_settle(const Field *field, float *states, int count) {
  const int moving =
      settle_kernels()->settle(&field->dynamics, states, field->stride, count, field->scratch);
  return field->continuous ? 0 : moving;
}
