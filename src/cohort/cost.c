#include "cohort/cost.h"

#include "cohort/cohort.h"
#include "cohort/ear/cost.h"
#include "cohort/input/utterances.h"
#include "cohort/prefixes/prefix_tree.h"
#include "model/experiment.h"

/* Seconds for what one rank does while the others wait: to start a run, to list the words, their
   tree and their twins, and to record the results of a word. */
static const double START_SECONDS = 0.02, LISTING_A_SOUND = 1.5e-7, RECORDING_A_WORD = 6e-6;
/* Bytes that each rank holds: work space; its pointers to the words' texts and its list of
   boundaries; and the verdicts on each state that a test hears. */
static const double WORK_BYTES = 25e6, WORK_BYTES_A_UNIT = 6000, RANK_BYTES_A_WORD = 110,
                    RANK_BYTES_A_VERDICT = 30;
/* Bytes for the vocabulary, the tree and the twins of a node, with what building them takes. */
static const double NODE_BYTES_A_SOUND = 30;
/* A round of settling takes about ten exchanges, and a run about forty rounds or their like. */
enum { EXCHANGES = 400 };
enum { WORDS_FOR_A_RANK = 128, MOST_STATES = 1 << 30 };

static Status count_trials(const Parameters *parameters, Assets *assets, double *trials) {
  if (!experiment_trials(parameters)) return PERCEPT_OK;
  g_autoptr(Table) table = NULL;
  TRY(experiment_read_trials_table(parameters, assets, &table));
  *trials = table->rows;
  return PERCEPT_OK;
}

static Status count(const Parameters *parameters, Assets *assets, Bundle *product) {
  g_autoptr(Vocabulary) vocabulary = vocabulary_of_run(parameters, assets, (RunKey){0, 0});
  g_autoptr(PrefixTree) tree = prefix_tree_create(vocabulary);
  Workload size = {.words = vocabulary->word_count,
                   .prefixes = prefix_count(tree),
                   .sounds = vocabulary->starts[vocabulary->word_count],
                   .tokens = vocabulary->tokens->len};
  TRY(count_trials(parameters, assets, &size.trials));
  bundle_add(product, "size", &size, sizeof size);
  return PERCEPT_OK;
}

static Status sample_activity(const Parameters *parameters, Assets *assets G_GNUC_UNUSED,
                              Bundle *product) {
  bundle_add_double(product, "share", field_active_share(cohort_options(parameters).field));
  return PERCEPT_OK;
}

static const Recipe COUNTS = {"size", VOCABULARY_KEYS, count};
static const Recipe ACTIVITY = {
    "activity",
    "field_size excitation excitation_width inhibition inhibition_width "
    "field_bias settle_rate settle_tolerance settle_steps "
    "decoder dynamics retention drift input_gain input_steps input_rate",
    sample_activity};

static Workload size_of(const Parameters *parameters, const Assets *assets) {
  const CohortOptions options = cohort_options(parameters);
  const double *active = bundle_get(assets_get(assets, &ACTIVITY, parameters), "share", NULL);
  Workload size =
      *(const Workload *)bundle_get(assets_get(assets, &COUNTS, parameters), "size", NULL);
  size.learning = options.learning;
  size.test = options.test;
  size.units = options.field.side * options.field.side;
  size.speech = utterances_size(parameters, assets);
  /* A float for each active unit, a bit and a byte for every unit, and where the state starts. */
  size.state_bytes = size.units * (4 * *active + 1.125) + 8;
  size.rates = rates_usual(options.field);
  size.ear = ear_estimate(parameters, assets, USUAL_RATES.float_product);
  return size;
}

Status cost_prepare(const Parameters *parameters, Assets *assets) {
  TRY(assets_prepare(assets, &COUNTS, parameters));
  TRY(assets_prepare(assets, &ACTIVITY, parameters));
  const double states = decoder_cost(size_of(parameters, assets)).states;
  REQUIRE(states <= MOST_STATES, "training needs %.0f states; the limit is %d", states,
          MOST_STATES);
  return PERCEPT_OK;
}

/* States that the tests settle: for each word and its boundary, and in running speech. */
static double word_test_states(Workload size) {
  if (size.learning.decoder == DECODER_SOFTMAX) return 0; /* its tests are in its own cost */
  return (size.test.clean ? 0 : size.sounds) + size.words;
}

static double speech_states(Workload size) {
  /* A parse has fields at each phone. */
  const int fields = size.learning.decoder == DECODER_SOFTMAX ? 12 : 4;
  const double speech = size.speech * (size.test.parses ? fields : 1);
  return (speech > 0 ? speech : 4 * size.tokens) * (size.test.clean ? 0.4 : 1.3);
}

/* A trial is taken to be as long as a word, and its silence. */
static double trial_states(Workload size) { return size.trials * (size.sounds / size.words + 1); }

/* The record is held twice while it is packed, and while it is written. */
static double stored_score_bytes(Workload size) {
  if (!size.test.store_scores) return 0;
  /* The trial, the word, and a score; or each listener's score and probability. */
  const int columns = size.learning.decoder == DECODER_SOFTMAX ? 6 : 3;
  return 2.0 * columns * sizeof(float) * size.trials * size.words;
}

static double listing_seconds(Workload size) {
  return START_SECONDS + LISTING_A_SOUND * size.sounds;
}

static double recording_seconds(Workload size) {
  return size.test.word_results ? RECORDING_A_WORD * size.words : 0;
}

/* The screen is rough where scores keep far from the thresholds. */
static bool has_wide_margins(Workload size) {
  return size.learning.decoder == DECODER_MARGIN && size.learning.noise == 0 &&
         size.prefixes < size.units * size.units;
}

/* Returns their sum. */
static double predict(Workload size, double seconds[STAGE_COUNT]) {
  if (has_wide_margins(size)) size.rates.byte_product = size.rates.rough_product;
  const DecoderCost decoder = decoder_cost(size);
  const double per_state = size.units * size.rates.settle + decoder.seconds_to_score;
  memcpy(seconds, decoder.seconds, sizeof decoder.seconds);
  seconds[STAGE_PREPARE] += listing_seconds(size);
  seconds[STAGE_PREPARE] += size.ear.seconds * size.rates.float_product / USUAL_RATES.float_product;
  seconds[STAGE_TEST] += per_state * word_test_states(size) + recording_seconds(size);
  seconds[STAGE_SPEECH] += per_state * (speech_states(size) + trial_states(size));
  double total = 0;
  for (int s = 0; s < STAGE_COUNT; s++) total += seconds[s];
  return total;
}

void cost_of_stages(const Parameters *parameters, const Assets *assets,
                    double seconds[STAGE_COUNT]) {
  predict(size_of(parameters, assets), seconds);
}

Status cost_pace(const Parameters *parameters, const Assets *assets, double *ratio) {
  Workload size = size_of(parameters, assets);
  double seconds[STAGE_COUNT];
  const double usual = predict(size, seconds);
  TRY(rates_measure(cohort_options(parameters).field, &size.rates));
  *ratio = predict(size, seconds) / usual;
  return PERCEPT_OK;
}

Estimate cost_estimate(const Parameters *parameters, const Assets *assets) {
  const Workload size = size_of(parameters, assets);
  const DecoderCost decoder = decoder_cost(size);
  const double units = size.units;
  const double word_states = word_test_states(size);
  const double speech = speech_states(size);
  /* Speech is heard a chunk at a time. */
  const double held_in_tests = MAX(word_states, MIN(2 * speech, MAX(4000, (1 << 25) / units)));
  double seconds[STAGE_COUNT];
  const double total = predict(size, seconds);
  const double serial = listing_seconds(size) + recording_seconds(size) +
                        READING_A_UNIT * units * (word_states + speech) + decoder.serial_seconds +
                        size.ear.serial_seconds;
  /* Past this, the ranks would spend two thirds of their time waiting. */
  const double useful_ranks = MIN(size.words / WORDS_FOR_A_RANK, 2 * total / serial);
  return (Estimate){
      .seconds = total,
      .test_seconds = seconds[STAGE_TEST] + seconds[STAGE_SPEECH],
      .serial_seconds = MIN(serial, total),
      .traffic_bytes = size.state_bytes * (decoder.states + word_states + speech) +
                       decoder.traffic_bytes + size.ear.traffic_bytes,
      .exchanges = EXCHANGES + size.ear.exchanges,
      .divided_bytes = MAX(4 * units * size.words + decoder.divided_bytes, size.ear.divided_bytes),
      .node_bytes = NODE_BYTES_A_SOUND * size.sounds + size.state_bytes * decoder.states +
                    MAX(decoder.node_bytes, size.state_bytes * held_in_tests) +
                    stored_score_bytes(size),
      .rank_bytes = WORK_BYTES + WORK_BYTES_A_UNIT * units + RANK_BYTES_A_WORD * size.words +
                    RANK_BYTES_A_VERDICT * (size.test.clean ? size.prefixes : 2 * size.sounds) +
                    decoder.rank_bytes + size.ear.rank_bytes,
      /* States have room to be active everywhere. */
      .reserved_bytes = MAX(0, 5.125 * units - size.state_bytes) * (decoder.states + held_in_tests),
      .most_ranks = MAX(MAX(4, size.ear.most_ranks), (int)useful_ranks)};
}
