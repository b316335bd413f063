#include "cohort/network/regime.h"

#include <math.h>

enum { DELTA_EPOCHS = 10, PERCEPTRON_EPOCHS = 50 };

int training_copies(const Parameters *parameters) {
  if (parameter_real(parameters, "train_noise") == 0) return 1;
  return 1 + parameter_int(parameters, "noise_copies");
}

int decoder_epochs(const Parameters *parameters) {
  const double epochs = parameter_real(parameters, "decoder_epochs");
  if (!isnan(epochs)) return (int)epochs;
  return parameter_is(parameters, "decoder", "delta") ? DELTA_EPOCHS : PERCEPTRON_EPOCHS;
}

bool trains_margin_on_clean_states(const Parameters *parameters) {
  return parameter_is(parameters, "decoder", "margin") && training_copies(parameters) == 1;
}

bool is_tested_clean(const Parameters *parameters) {
  return parameter_real(parameters, "test_noise") == 0 &&
         parameter_is(parameters, "phone_confusions", "none");
}
