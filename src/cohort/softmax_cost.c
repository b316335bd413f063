#include <math.h>

#include "cohort/learning/softmax/descent.h"
#include "cohort/learning/softmax/softmax.h"
#include "cohort/measures/identification.h"

/* Seconds for each unit of a state, to change the weights by it. */
static const double CHANGE_PER_UNIT = 4e-9;
/* Of the words, those that are as long as a token. */
static const double SHARE_OF_A_LENGTH = 0.15;

/* The states of a stream, for each phone of its tokens. Tokens share them until they are misheard.
 */
static double states_per_phone(const Parameters *parameters, Workload size) {
  if (parameter_real(parameters, "train_noise") > 0) return 1;
  const double right = 1 - parameter_real(parameters, "confusion_rate");
  return fmin(1, 1.1 - pow(right, (size.sounds / size.words + 1) / 2));
}

DecoderCost softmax_cost(const Parameters *parameters, Workload size) {
  const double units = field_units(parameters), sample = whitening_sample((int)units);
  const double states = states_per_phone(parameters, size) * size.sounds *
                        tokens_of_each_word(parameters, size.words);
  const double test_tokens = 1 + identification_tokens(parameters, size.words);
  const double word_states = parameter_is(parameters, "word_results", "yes") ? size.prefixes : 0;
  DecoderCost cost = {.divided_bytes = 1.2 * units * size.words + 1024 * size.words,
                      .rank_bytes = 4 * units * (sample + 2 * units + 4096)};
  cost.seconds[STAGE_WHITEN] =
      sample * units * (size.rates.settle + size.rates.float_product * units / 2) +
      size.rates.float_product * units * units * units;
  cost.seconds[STAGE_TRAIN] =
      states * units *
      (size.rates.settle + CHANGE_PER_UNIT + size.rates.float_product * units / 2 +
       size.rates.byte_product * descent_scored_words(size.words));
  cost.seconds[STAGE_TRAIN] += units * size.rates.settle * size.sounds; /* the clean scores */
  cost.seconds[STAGE_TEST] =
      units * (size.rates.settle * (test_tokens * size.sounds + word_states) +
               size.rates.float_product * size.words *
                   (SHARE_OF_A_LENGTH * test_tokens * size.words + word_states));
  cost.serial_seconds = cost.seconds[STAGE_WHITEN] + states * units * READING_A_UNIT;
  cost.traffic_bytes = states * units;
  return cost;
}
