/* The cohort model: draw the phones' patterns, train a decoder on the field's states, test it. */
#include "cohort/cohort.h"

#include "base/memory.h"
#include "cohort/answers/answer.h"
#include "cohort/cost.h"
#include "cohort/field/patterns.h"
#include "cohort/input/confusions.h"
#include "cohort/input/ear_features.h"
#include "cohort/input/mishearing.h"
#include "cohort/input/playlist.h"
#include "cohort/input/utterances.h"
#include "cohort/learning/exact/learner.h"
#include "cohort/learning/margin/margin.h"
#include "cohort/learning/softmax/softmax.h"
#include "cohort/listeners/spoken_words.h"
#include "cohort/measures/activations.h"
#include "cohort/measures/measures.h"
#include "cohort/measures/recorded_speech.h"
#include "cohort/measures/trials.h"
#include "cohort/words/priors.h"
#include "lexicon/keys.h"

static Status prepare(const Parameters *parameters, Assets *assets) {
  TRY(vocabulary_prepare(parameters, assets));
  if (ear_wanted(parameters) && !parameter_is(parameters, "decoder", "softmax"))
    return value_blame(parameter(parameters, "decoder"),
                       BAD_INPUT("with an ear it must be softmax"));
  TRY(ear_prepare(parameters, assets));
  TRY(recorded_speech_prepare(parameters, assets));
  TRY(features_prepare(parameters, assets));
  TRY(confusions_prepare(parameters, assets));
  TRY(utterances_prepare(parameters, assets));
  return cost_prepare(parameters, assets);
}

static void label_axes(const Parameters *parameters G_GNUC_UNUSED, Bundle *labels) {
  for (const char *const *name = STAGE_NAMES; *name; name++)
    bundle_add_text(labels, "stage", *name);
}

/* For a decoder that proves no bounds, a word's clean threshold is its zero. */
static Status keep_zeros(CohortNetwork *network) {
  const OutputLayer *layer = network->layer;
  for (int i = 0; i < layer->words.count; i++)
    layer->clean_thresholds[i] = layer->thresholds[i].zero;
  return PERCEPT_OK;
}

static Status softmax_finish(CohortNetwork *network) {
  TRY(keep_zeros(network));
  return words_speak_clearly(network);
}

/* By DecoderKind. `finish` comes after the example, which is scored on the decoder's own scale. */
static const struct {
  Status (*train)(CohortNetwork *network);
  Status (*finish)(CohortNetwork *network);
  Status (*test)(CohortNetwork *network, Bundle *record);
} DECODERS[] = {{margin_train, margin_choose_thresholds, cohorts_test},
                {perceptron_train, keep_zeros, cohorts_test},
                {delta_train, keep_zeros, cohorts_test},
                {softmax_train, softmax_finish, identification_test}};

static Channel *training_channel(const CohortNetwork *network, const Features *features) {
  const LearningOptions *options = &network->options.learning;
  const Vocabulary *vocabulary = network->vocabulary;
  g_autofree double *chances =
      mishearing_of_run(network->run, vocabulary, features, options->confusion_rate);
  return channel_create(chances, vocabulary->phone_count, options->deletion_rate,
                        options->insertion_rate);
}

static Status train(const Run *run, void **trained, Bundle *record) {
  double expected[STAGE_COUNT];
  cost_of_stages(run->parameters, run->assets, expected);
  const CohortOptions options = cohort_options(run->parameters);
  CohortNetwork *network = cohort_network_create(run, options, expected);
  *trained = network;
  TRY(vocabulary_share(network->topology, run->parameters, run->assets, run->key,
                       &network->vocabulary));
  TRY(ear_of_run(run, &network->stages, network->vocabulary, &network->ear));
  network->wiring = wiring_create(network->ear, network->vocabulary->phones);
  network->field = field_create(&options.field, network->vocabulary->phone_count);
  g_autoptr(Bundle) room = bundle_create();
  const Features features = features_of_run(run, network->wiring, room);
  patterns_draw(network->field, network->vocabulary->phones, &features, &options.field, run->key);
  if (options.learning.decoder == DECODER_SOFTMAX)
    network->channel = training_channel(network, &features);
  network->log_priors = priors_from_frequencies(network->vocabulary);
  TRY(DECODERS[options.learning.decoder].train(network));
  stages_enter(&network->stages, STAGE_TEST);
  if (run->key.run == 0) example_record(network, record);
  TRY(DECODERS[options.learning.decoder].finish(network));
  bundle_add_int(record, "restored_words", network->restored_words);
  stages_pause(&network->stages);
  network->training_stages = network->stages;
  return PERCEPT_OK;
}

static Status test(const Run *run, void *tested, Bundle *record) {
  CohortNetwork *network = tested;
  network_resume(network, run, cohort_options(run->parameters));
  TRY(network_rejoin_lexicon(network));
  TRY(network_list_prefixes(network));
  TRY(DECODERS[network->options.learning.decoder].test(network, record));
  if (network->options.test.word_results && comm_rank(run->comm) == 0)
    word_rows_record(network, record);
  stages_enter(&network->stages, STAGE_SPEECH);
  TRY(speech_test(network, record));

  stages_record(&network->stages, record);
  bundle_add_int(record, "word_count", network->vocabulary->word_count);
  bundle_add_int(record, "prefix_count", prefix_count(network->tree));
  bundle_add_double(record, "shared_memory", network->topology->peak_shared_bytes / MEGABYTE);
  bundle_add_double(record, "node_traffic", network->topology->bytes_from_other_nodes / MEGABYTE);
  return PERCEPT_OK;
}

static Status present(const Run *run, void *network, const Bundle *stimuli, Bundle *record) {
  network_resume(network, run, cohort_options(run->parameters));
  return word_trials_present(network, stimuli, record);
}

static Status answer(const Run *run, void *network, const Request *request) {
  CohortOptions options = cohort_options(run->parameters);
  /* The noise of the model's own study is no part of an answer. That of --set has no origin. */
  const bool study_noise = parameter(run->parameters, "test_noise")->origin != NULL;
  if (study_noise) options.test.noise = 0;
  network_resume(network, run, options);
  return network_answer(network, request);
}

static const SavedAxis SAVED_AXES[] = {
    {"word", .listed_labels = "spelling", .listed_indices = "spelling_word"},
    {"phone", .sorted = true},
    {"heard_phone"},
    {"unit"},
    {"ear_layer"},
    {"ear_tap"},
    {"ear_input"},
    {"ear_from_unit"},
    {"ear_unit"},
    {"ear_state"},
    {"ear_bank_frame"},
    {"ear_phone"},
    {"ear_recording"},
    {"ear_fingerprint_byte"},
    {0}};

const Model COHORT_MODEL = {
    .name = "cohort",
    .help = "Spoken words in a neural field (Valenti, Oosterveld & Scheutz)",
    .keys = KEY_TABLES(LEXICON_KEY_TABLE, COHORT_KEYS),
    .items = &COHORT_ITEMS,
    .saved_axes = SAVED_AXES,
    .outputs = COHORT_OUTPUTS,
    .minor_outputs = "*ideal* played_* ear_* rival_* course_* example_* scored_* exact_listener_* "
                     "*_memory stage_* node_traffic rank_count restored_words position* *_tokens "
                     "trials_of_* lexicon_index trial_spoken",
    .options = COHORT_OPTIONS,
    .example = "runs: 2\nvary:\n  lexicon_size: [500, 2000]\n  field_size: [16, 32]\n",
    .prepare = prepare,
    .label_axes = label_axes,
    .estimate = cost_estimate,
    .pace = cost_pace,
    .start = stages_start_petsc,
    .train = train,
    .test = test,
    .present = present,
    .save = cohort_save,
    .load = cohort_load,
    .answer = answer,
    .describe = activations_describe,
    .destroy = cohort_network_destroy,
    .read_trials = word_trials_read,
    .trial_keys = VOCABULARY_KEYS " phone_confusions store_scores decoder " PLAYLIST_KEYS,
    .concern = cohort_concern,
    .revision = 4,
    .outdated = cohort_outdated};
