/* The time and memory of each decoder. */

#include "cohort/cost.h"
#include "cohort/learning/margin/whitened.h"
#include "cohort/learning/softmax/descent.h"
#include "cohort/learning/softmax/softmax.h"
#include "cohort/measures/measures.h"

/* Seconds for a word's neighbours, for its dual, and for each unit of its examples. */
static const double NEIGHBOURS_OF_A_WORD = 1e-5, DUAL_OF_A_WORD = 1.4e-5, SOLVE_PER_UNIT = 1.8e-8;
static const double REPLAY_PER_UNIT = 5e-7;
/* For each prefix: seconds to list its deletions, and their bytes on a node and on each rank. */
static const double DELETIONS_SECONDS = 1e-6, DELETIONS_NODE_BYTES = 150, DELETIONS_RANK_BYTES = 30;
/* ScaLAPACK's block, of which a factorisation takes the diagonal ones in turn. */
enum { FACTOR_BLOCK = 64 };
/* Seconds for each unit of a softmax's example, to round it, lay it out and change the weights. */
static const double EXAMPLE_PER_UNIT = 3e-9;
/* A softmax's products in training and in tests, over the rates of bytes and of floats. */
static const double TRAINING_PRODUCT = 1.4, TEST_PRODUCT = 0.6;
/* Seconds for a word's part in a belief, and for the ideal listener to match two phones. */
static const double BELIEVING_A_WORD = 2.3e-9, MATCHING_A_PHONE = 5.4e-10;

/* The time to screen one state against every word. */
static double screening_seconds(Workload size) {
  return size.rates.byte_product * size.units * size.words;
}

static DecoderCost cost_of_settling(Workload size) {
  DecoderCost cost = {.states = size.prefixes * size.learning.copies,
                      .seconds_to_score = screening_seconds(size)};
  cost.seconds[STAGE_SETTLE] = size.rates.settle * size.units * cost.states;
  return cost;
}

/* A crowded field needs more than one, and noise more again. */
static double margin_rounds(Workload size) {
  const double units = size.units;
  return size.learning.copies > 1 ? 6 : MIN(7, 1 + size.prefixes / (2 * units * units));
}

static DecoderCost cost_of_margin(Workload size) {
  DecoderCost cost = cost_of_settling(size);
  const double units = size.units, rounds = margin_rounds(size);
  const bool noisy = size.learning.copies > 1;
  const bool validates = size.test.criterion.noise > 0;
  const double screen = screening_seconds(size);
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

static DecoderCost cost_of_perceptron(Workload size) {
  DecoderCost cost = cost_of_settling(size);
  const double screen = screening_seconds(size);
  cost.seconds[STAGE_TRAIN] = MIN(size.learning.epochs, 25) * screen * cost.states +
                              REPLAY_PER_UNIT * size.units * size.words;
  cost.seconds[STAGE_TEST] = screen * size.prefixes;
  return cost;
}

static DecoderCost cost_of_delta(Workload size) {
  DecoderCost cost = cost_of_settling(size);
  cost.seconds[STAGE_TRAIN] =
      size.learning.epochs * 2 * size.rates.float_product * size.units * size.words * cost.states;
  cost.seconds[STAGE_TEST] = screening_seconds(size) * size.prefixes;
  return cost;
}

/* The share of tokens that have a state of their own after so many phones. The rest are still heard
   right, and share theirs. */
static double share_apart(Workload size, double phones) {
  const LearningOptions *options = &size.learning;
  if (options->noise > 0 || options->splices) return 1;
  const double right =
      (1 - options->confusion_rate) * (1 - options->deletion_rate) * (1 - options->insertion_rate);
  return fmin(1, 1.1 - pow(right, phones * (1 + options->twice_share)));
}

/* The mean number of phones in a token. */
static double token_length(Workload size) {
  const double length = size.sounds / size.words, insertion = size.learning.insertion_rate;
  return length * (1 - size.learning.deletion_rate) + (length + 1) * insertion / (1 - insertion);
}

static DecoderCost cost_of_softmax_training(Workload size) {
  const double units = size.units, sample = whitening_sample((int)units);
  const double length = token_length(size);
  const double tokens = size.words * tokens_of_each_word(&size.learning, size.words);
  const double ends = tokens * share_apart(size, size.sounds / size.words);
  const double inner = tokens * length * share_apart(size, (length + 1) / 2);
  const double examples = ends + inner_share_of(size.learning.inner_share, tokens) * inner;
  const double product = TRAINING_PRODUCT * size.rates.byte_product;
  const double compared = descent_samples(size.words) ? size.words : 0; /* for soundalikes */
  DecoderCost cost = {.divided_bytes = 1.2 * units * size.words + 1024 * size.words,
                      .rank_bytes = MAX(4 * units * (sample + 3 * units), units * compared)};
  cost.seconds[STAGE_WHITEN] =
      sample * units *
          (size.rates.settle * (ends + inner) / examples + size.rates.float_product * units / 2) +
      size.rates.float_product * units * units * units;
  cost.seconds[STAGE_TRAIN] =
      units *
      (size.rates.settle * (ends + inner) + product * compared * compared +
       examples * (EXAMPLE_PER_UNIT + product * (units / 2 + descent_scored_words(size.words))));
  cost.serial_seconds = cost.seconds[STAGE_WHITEN] + 3 * examples * units * READING_A_UNIT;
  cost.traffic_bytes = examples * units;
  return cost;
}

static DecoderCost cost_of_softmax(Workload size) {
  DecoderCost cost = cost_of_softmax_training(size);
  const double tokens = size.words * identification_tokens(size.test.tokens, size.words);
  const double states = tokens * token_length(size) + 2 * (size.prefixes + size.words);
  const double scored = tokens + size.words + (size.test.word_results ? size.prefixes : 0);
  cost.seconds_to_score =
      size.words * (TEST_PRODUCT * size.rates.float_product * size.units + BELIEVING_A_WORD);
  cost.seconds[STAGE_TEST] = states * size.units * size.rates.settle +
                             scored * cost.seconds_to_score +
                             MATCHING_A_PHONE * tokens * token_length(size) * size.sounds;
  /* The tests hear a chunk at a time. */
  cost.node_bytes = size.state_bytes * MIN(states, (1 << 25) / size.units) * 0.7;
  return cost;
}

DecoderCost decoder_cost(Workload size) {
  static DecoderCost (*const costs[])(Workload) = {cost_of_margin, cost_of_perceptron,
                                                   cost_of_delta, cost_of_softmax};
  return costs[size.learning.decoder](size);
}
