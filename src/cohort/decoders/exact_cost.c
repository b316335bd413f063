/* The time and memory of the exact decoders. */
#include "cohort/decoders/exact.h"
#include "cohort/decoders/regime.h"

static const double SOLVE_PER_UNIT = 6e-8, REPLAY_PER_UNIT = 5e-7;

static DecoderCost cost_of_settling(const Parameters *parameters, LexiconSize size) {
  DecoderCost cost = {.states = size.prefixes * training_copies(parameters)};
  cost.seconds[STAGE_SETTLE] = SETTLE_PER_UNIT * field_units(parameters) * cost.states;
  return cost;
}

/* Of one state against every word. */
static double screening_seconds(const Parameters *parameters, LexiconSize size) {
  return PER_BYTE_PRODUCT * field_units(parameters) * size.words;
}

DecoderCost exact_cost_margin(const Parameters *parameters, LexiconSize size) {
  DecoderCost cost = cost_of_settling(parameters, size);
  const double units = field_units(parameters);
  const double screen = screening_seconds(parameters, size);
  const bool noisy = training_copies(parameters) > 1;
  /* A crowded field needs more rounds, and noise more again. */
  const double rounds = noisy ? 7 : MIN(8, 2.05 + size.prefixes / (0.5 * units * units));
  const double fold = PER_FLOAT_PRODUCT * units * units / 2;
  const double solve = SOLVE_PER_UNIT * MAX(units, 512) * (noisy ? 12 : 1);
  const bool validates = parameter_is(parameters, "threshold", "auto") &&
                         (noisy || parameter_real(parameters, "test_noise") > 0);
  cost.seconds[STAGE_WHITEN] = PER_FLOAT_PRODUCT * units * units * (cost.states + units / 2);
  cost.seconds[STAGE_TRAIN] =
      rounds * (screen * cost.states + fold * size.words) + (rounds - 1) * size.words * solve;
  if (validates) cost.seconds[STAGE_TEST] = 2 * size.sounds * (SETTLE_PER_UNIT * units + screen);
  /* The whitened states and the factor; the covariance. */
  cost.node_bytes = 4 * units * (cost.states + units);
  cost.divided_bytes = 4 * units * units;
  return cost;
}

DecoderCost exact_cost_perceptron(const Parameters *parameters, LexiconSize size) {
  DecoderCost cost = cost_of_settling(parameters, size);
  const double screen = screening_seconds(parameters, size);
  cost.seconds[STAGE_TRAIN] = MIN(decoder_epochs(parameters), 25) * screen * cost.states +
                              REPLAY_PER_UNIT * field_units(parameters) * size.words;
  cost.seconds[STAGE_TEST] = screen * size.prefixes;
  return cost;
}

DecoderCost exact_cost_delta(const Parameters *parameters, LexiconSize size) {
  DecoderCost cost = cost_of_settling(parameters, size);
  cost.seconds[STAGE_TRAIN] = decoder_epochs(parameters) * 2 * PER_FLOAT_PRODUCT *
                              field_units(parameters) * size.words * cost.states;
  cost.seconds[STAGE_TEST] = screening_seconds(parameters, size) * size.prefixes;
  return cost;
}
