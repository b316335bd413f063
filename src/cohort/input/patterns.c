#include "cohort/input/patterns.h"

#include "cohort/draws.h"

void patterns_draw(Field *field, const char *const *phones, const Parameters *parameters,
                   RunKey key) {
  const float deviation = (float)parameter_real(parameters, "pattern_deviation");
  for (size_t p = 0; p < (size_t)field->phones; p++) {
    Noise noise = noise_from(random_stream(key, DRAW_PHONE_PATTERN, hash_text(phones[p])));
    kernels.add_gaussian(field->input_weights + p * field->stride, field->units, deviation, &noise);
  }
  Noise noise = noise_from(random_stream(key, DRAW_RESTING_PATTERN, 0));
  kernels.add_gaussian(field->resting, field->units, deviation, &noise);
  field_settle(field, field->input_weights, field->phones + 1);
}
