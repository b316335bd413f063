#include "cohort/regime.h"

#include <math.h>

int training_copies(const Parameters *parameters) {
  return 1 + (parameter_real(parameters, "train_noise") > 0
                  ? parameter_int(parameters, "noise_copies")
                  : 0);
}

bool expects_noise(const Parameters *parameters) {
  return parameter_real(parameters, "train_noise") > 0 ||
         parameter_real(parameters, "test_noise") > 0;
}

int decoder_epochs(const Parameters *parameters) {
  const double epochs = parameter_real(parameters, "decoder_epochs");
  return !isnan(epochs) ? (int)epochs : parameter_is(parameters, "decoder", "delta") ? 10 : 50;
}

bool has_tight_thresholds(const Parameters *parameters) {
  return parameter_is(parameters, "decoder", "margin") &&
         parameter_is(parameters, "threshold", "auto") && !expects_noise(parameters);
}
