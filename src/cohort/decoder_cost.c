/* The time and memory of the exact decoders. */
#include <math.h>

#include "cohort/learning/exact/exact.h"
#include "cohort/learning/margin/whitened.h"
#include "cohort/network/regime.h"

/* Seconds for a word: to find its neighbours, to solve its dual, and for each unit of the examples.
 */
static const double NEIGHBOURS_OF_A_WORD = 1e-5, DUAL_OF_A_WORD = 1.4e-5, SOLVE_PER_UNIT = 1.8e-8;
static const double REPLAY_PER_UNIT = 5e-7;
/* For each prefix: seconds to list its deletions, and their bytes on a node and on each rank. */
static const double DELETIONS_SECONDS = 1e-6, DELETIONS_NODE_BYTES = 150, DELETIONS_RANK_BYTES = 30;
/* ScaLAPACK's block, of which a factorisation takes the diagonal ones in turn. */
enum { FACTOR_BLOCK = 64 };

static DecoderCost cost_of_settling(const Parameters *parameters, Workload size) {
  DecoderCost cost = {.states = size.prefixes * training_copies(parameters)};
  cost.seconds[STAGE_SETTLE] = size.rates.settle * field_units(parameters) * cost.states;
  return cost;
}

/* Of one state against every word. */
static double screening_seconds(const Parameters *parameters, Workload size) {
  return size.rates.byte_product * field_units(parameters) * size.words;
}

/* A crowded field needs more than one, and noise more again. */
static double margin_rounds(const Parameters *parameters, Workload size) {
  const double units = field_units(parameters);
  return training_copies(parameters) > 1 ? 6 : MIN(7, 1 + size.prefixes / (2 * units * units));
}

DecoderCost exact_cost_margin(const Parameters *parameters, Workload size) {
  DecoderCost cost = cost_of_settling(parameters, size);
  const double units = field_units(parameters), rounds = margin_rounds(parameters, size);
  const bool noisy = training_copies(parameters) > 1;
  const bool validates = parameter_is(parameters, "threshold", "auto") &&
                         (noisy || parameter_real(parameters, "test_noise") > 0);
  const double screen = screening_seconds(parameters, size);
  const double triangle = size.rates.float_product * units * units / 2; /* times one vector */
  const double factor = triangle * (covariance_sample_size(cost.states, units) + units);
  /* Against the working set of a short word; the work grows with its square. */
  const double examples = noisy ? 20 : MAX(1, pow(size.sounds / size.words / 7, 2));
  const double solve = (DUAL_OF_A_WORD + SOLVE_PER_UNIT * units) * examples +
                       triangle * (cost.states < 2 * units ? 2 : 1);
  cost.seconds[STAGE_WHITEN] = factor + triangle * cost.states;
  cost.seconds[STAGE_TRAIN] = DELETIONS_SECONDS * size.prefixes +
                              NEIGHBOURS_OF_A_WORD * size.words +
                              rounds * (screen * cost.states + solve * size.words);
  const double validated = validates ? 2 * size.sounds : 0;
  cost.seconds[STAGE_TEST] = validated * (size.rates.settle * units + screen);
  /* A rank's last words go round about twice more, with few others beside them. */
  cost.serial_seconds = DELETIONS_SECONDS * size.prefixes +
                        factor * MIN(1, FACTOR_BLOCK / units / 4) +
                        READING_A_UNIT * units * ((rounds + 2) * cost.states + validated);
  const double whitened = (double)coarse_bytes((int)units) * cost.states,
               matrix = 4 * units * units;
  cost.traffic_bytes = whitened + 2 * matrix + size.state_bytes * validated;
  cost.node_bytes = whitened + matrix + DELETIONS_NODE_BYTES * size.prefixes;
  cost.divided_bytes = matrix;
  cost.rank_bytes = DELETIONS_RANK_BYTES * size.prefixes;
  return cost;
}

DecoderCost exact_cost_perceptron(const Parameters *parameters, Workload size) {
  DecoderCost cost = cost_of_settling(parameters, size);
  const double screen = screening_seconds(parameters, size);
  cost.seconds[STAGE_TRAIN] = MIN(decoder_epochs(parameters), 25) * screen * cost.states +
                              REPLAY_PER_UNIT * field_units(parameters) * size.words;
  cost.seconds[STAGE_TEST] = screen * size.prefixes;
  return cost;
}

DecoderCost exact_cost_delta(const Parameters *parameters, Workload size) {
  DecoderCost cost = cost_of_settling(parameters, size);
  cost.seconds[STAGE_TRAIN] = decoder_epochs(parameters) * 2 * size.rates.float_product *
                              field_units(parameters) * size.words * cost.states;
  cost.seconds[STAGE_TEST] = screening_seconds(parameters, size) * size.prefixes;
  return cost;
}
