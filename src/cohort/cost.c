#include "cohort/cost.h"

#include <math.h>

#include "cohort/decoders/decoder.h"
#include "cohort/decoders/regime.h"
#include "cohort/readout/speech.h"
#include "cohort/words/prefix_tree.h"

static const double PREPARE_SECONDS = 0.03;
enum { WORDS_FOR_A_RANK = 128, MOST_STATES = 1 << 30 };

static Status count(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autoptr(Vocabulary) vocabulary = vocabulary_of_run(parameters, assets, (RunKey){0, 0});
  g_autoptr(PrefixTree) tree = prefix_tree_create(vocabulary);
  const LexiconSize size = {vocabulary->word_count, prefix_count(tree),
                            vocabulary->starts[vocabulary->word_count], vocabulary->tokens->len};
  bundle_add(product, "size", &size, sizeof size);
  return PERCEPT_OK;
}

static const Recipe RECIPE = {"size", VOCABULARY_KEYS, count};

static LexiconSize size_of(const Parameters *parameters, const Assets *assets) {
  return *(const LexiconSize *)bundle_get(assets_get(assets, &RECIPE, parameters), "size", NULL);
}

Status cost_prepare(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, &RECIPE, parameters));
  const double states =
      decoder_of(parameters)->cost(parameters, size_of(parameters, assets)).states;
  REQUIRE(states <= MOST_STATES, "training needs %.0f states; the limit is %d", states,
          MOST_STATES);
  return PERCEPT_OK;
}

static void predict(const Parameters *parameters, LexiconSize size, double speech,
                    double seconds[STAGE_COUNT]) {
  const DecoderCost decoder = decoder_of(parameters)->cost(parameters, size);
  const double per_phone =
      field_units(parameters) * (SETTLE_PER_UNIT + PER_BYTE_PRODUCT * size.words);
  const bool clean = is_tested_clean(parameters);
  memcpy(seconds, decoder.seconds, sizeof decoder.seconds);
  seconds[STAGE_PREPARE] += PREPARE_SECONDS;
  seconds[STAGE_TEST] += per_phone * ((clean ? 0 : size.sounds) + size.words);
  seconds[STAGE_SPEECH] +=
      per_phone * (speech > 0 ? speech : 4 * size.tokens) * (clean ? 0.4 : 1.3);
}

void cost_of_stages(const Parameters *parameters, const Assets *assets,
                    double seconds[STAGE_COUNT]) {
  predict(parameters, size_of(parameters, assets), speech_size(parameters, assets), seconds);
}

static double total_seconds(const Parameters *parameters, LexiconSize size, double speech) {
  double seconds[STAGE_COUNT], total = 0;
  predict(parameters, size, speech, seconds);
  for (int s = 0; s < STAGE_COUNT; s++) total += seconds[s];
  return total;
}

Estimate cost_estimate(const Parameters *parameters, const Assets *assets) {
  const LexiconSize size = size_of(parameters, assets);
  const DecoderCost decoder = decoder_of(parameters)->cost(parameters, size);
  const double units = field_units(parameters);
  const double speech = speech_size(parameters, assets) + 4 * size.tokens;
  /* A state takes four bytes a unit, and one more when rounded. */
  const double testing =
      5 * MAX(units * ((is_tested_clean(parameters) ? 0 : size.sounds) + size.words),
              MIN(2 * speech * units, MAX(4000 * units, 1 << 25)));
  double seconds[STAGE_COUNT];
  cost_of_stages(parameters, assets, seconds);
  return (Estimate){.test_seconds = seconds[STAGE_TEST] + seconds[STAGE_SPEECH],
                    .seconds = total_seconds(parameters, size, speech_size(parameters, assets)),
                    .divided_bytes = 4 * units * size.words + decoder.divided_bytes,
                    .node_bytes = 5 * units * decoder.states + MAX(decoder.node_bytes, testing),
                    .rank_bytes = 15e6 + 5000 * units + 130 * size.sounds + decoder.rank_bytes,
                    .most_ranks = MAX(4, (int)size.words / WORDS_FOR_A_RANK)};
}

double cost_short_lexicon(const Parameters *parameters, const Assets *assets) {
  LexiconSize size = size_of(parameters, assets);
  while (size.words >= 100 && total_seconds(parameters, size, 0) > 1)
    size = (LexiconSize){floor(size.words * 0.7), size.prefixes * 0.72, size.sounds * 0.7, 0};
  return size.words;
}
