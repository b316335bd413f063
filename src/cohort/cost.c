#include "cohort/cost.h"

#include <math.h>

#include "cohort/decoders/regime.h"
#include "cohort/readout/speech.h"
#include "cohort/words/prefix_tree.h"

/* Measured on the machine of docs/performance.md; `percept plan` calibrates them. */
static const double SETTLE_PER_UNIT = 2.0e-8, PER_FLOAT_PRODUCT = 1.5e-11,
                    PER_BYTE_PRODUCT = 2.8e-12, SOLVE_PER_UNIT = 6e-8, PREPARE_SECONDS = 0.03;
enum { WORDS_FOR_A_RANK = 128, MOST_STATES = 1 << 30 };

typedef struct {
  double words, prefixes, sounds, tokens;
} Size;

static Status count(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autoptr(Vocabulary) vocabulary = vocabulary_of_run(parameters, assets, (RunKey){0, 0});
  g_autoptr(PrefixTree) tree = prefix_tree_create(vocabulary);
  const Size size = {vocabulary->word_count, prefix_count(tree),
                     vocabulary->starts[vocabulary->word_count], vocabulary->tokens->len};
  bundle_add(product, "size", &size, sizeof size);
  return PERCEPT_OK;
}

static const Recipe RECIPE = {"size", VOCABULARY_KEYS, count};

static Size size_of(const Parameters *parameters, const Assets *assets) {
  return *(const Size *)bundle_get(assets_get(assets, &RECIPE, parameters), "size", NULL);
}

Status cost_prepare(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, &RECIPE, parameters));
  const double states = size_of(parameters, assets).prefixes * training_copies(parameters);
  REQUIRE(states <= MOST_STATES, "training needs %.0f states; the limit is %d", states,
          MOST_STATES);
  return PERCEPT_OK;
}

static double unit_count(const Parameters *parameters) {
  return pow(parameter_real(parameters, "field_size"), 2);
}

static void predict(const Parameters *parameters, Size size, double speech,
                    double seconds[STAGE_COUNT]) {
  const double units = unit_count(parameters), copies = training_copies(parameters),
               rows = size.prefixes * copies;
  const double settle = SETTLE_PER_UNIT * units, score = PER_BYTE_PRODUCT * units * size.words;
  const bool margin = parameter_is(parameters, "decoder", "margin");
  /* A crowded field needs more rounds, and noise more again. */
  const double rounds = copies > 1 ? 7 : MIN(8, 2.05 + size.prefixes / (0.5 * units * units));
  const double fold = PER_FLOAT_PRODUCT * units * units / 2;
  seconds[STAGE_PREPARE] = PREPARE_SECONDS;
  seconds[STAGE_SETTLE] = settle * rows;
  seconds[STAGE_WHITEN] = margin ? PER_FLOAT_PRODUCT * units * units * (rows + units / 2) : 0;
  if (margin)
    seconds[STAGE_TRAIN] =
        rounds * (score * rows + fold * size.words) +
        (rounds - 1) * size.words * SOLVE_PER_UNIT * MAX(units, 512) * (copies > 1 ? 12 : 1);
  else if (parameter_is(parameters, "decoder", "perceptron"))
    seconds[STAGE_TRAIN] =
        MIN(decoder_epochs(parameters), 25) * score * rows + 5e-7 * units * size.words;
  else
    seconds[STAGE_TRAIN] =
        decoder_epochs(parameters) * 2 * PER_FLOAT_PRODUCT * units * size.words * rows;
  const bool validates = margin && parameter_is(parameters, "threshold", "auto") &&
                         (copies > 1 || parameter_real(parameters, "test_noise") > 0);
  const double heard =
      (is_tested_clean(parameters) ? 0 : size.sounds) + (validates ? 2 * size.sounds : 0);
  seconds[STAGE_TEST] =
      (settle + score) * (heard + size.words) + (margin ? 0 : score * size.prefixes);
  seconds[STAGE_SPEECH] = (settle + score) * (speech > 0 ? speech : 4 * size.tokens) *
                          (is_tested_clean(parameters) ? 0.4 : 1.3);
}

void cost_of_stages(const Parameters *parameters, const Assets *assets,
                    double seconds[STAGE_COUNT]) {
  predict(parameters, size_of(parameters, assets), speech_size(parameters, assets), seconds);
}

static double total_seconds(const Parameters *parameters, Size size, double speech) {
  double seconds[STAGE_COUNT], total = 0;
  predict(parameters, size, speech, seconds);
  for (int s = 0; s < STAGE_COUNT; s++) total += seconds[s];
  return total;
}

Estimate cost_estimate(const Parameters *parameters, const Assets *assets) {
  const Size size = size_of(parameters, assets);
  const double units = unit_count(parameters), rows = size.prefixes * training_copies(parameters);
  const double speech = speech_size(parameters, assets) + 4 * size.tokens;
  const double margin = parameter_is(parameters, "decoder", "margin");
  /* A state takes four bytes a unit, and one more when rounded. Whitened states and the factor are
     freed before testing needs its own. */
  const double training = margin * 4 * units * (rows + units);
  const double testing =
      5 * MAX(units * ((is_tested_clean(parameters) ? 0 : size.sounds) + size.words),
              MIN(2 * speech * units, MAX(4000 * units, 1 << 25)));
  double seconds[STAGE_COUNT];
  cost_of_stages(parameters, assets, seconds);
  return (Estimate){.test_seconds = seconds[STAGE_TEST] + seconds[STAGE_SPEECH],
                    .seconds = total_seconds(parameters, size, speech_size(parameters, assets)),
                    .divided_bytes = 4 * units * (size.words + margin * units),
                    .node_bytes = 5 * units * rows + MAX(training, testing),
                    .rank_bytes = 15e6 + 5000 * units + 130 * size.sounds,
                    .most_ranks = MAX(4, (int)size.words / WORDS_FOR_A_RANK)};
}

double cost_short_lexicon(const Parameters *parameters, const Assets *assets) {
  Size size = size_of(parameters, assets);
  while (size.words >= 100 && total_seconds(parameters, size, 0) > 1)
    size = (Size){floor(size.words * 0.7), size.prefixes * 0.72, size.sounds * 0.7, 0};
  return size.words;
}
