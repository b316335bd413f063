/* The cohort model: draw the phones' patterns, train a decoder on the field's states, test it. */
#include "cohort/cohort.h"

#include "base/memory.h"
#include "cohort/answers/answer.h"
#include "cohort/cost.h"
#include "cohort/decoder.h"
#include "cohort/field/patterns.h"
#include "cohort/input/confusions.h"
#include "cohort/input/features.h"
#include "cohort/input/mishearing.h"
#include "cohort/input/utterances.h"
#include "cohort/measures/boundaries.h"
#include "cohort/measures/example.h"
#include "cohort/measures/identification.h"
#include "cohort/measures/recognition.h"
#include "cohort/measures/speech.h"
#include "cohort/measures/trials.h"
#include "cohort/model_file.h"
#include "cohort/review.h"
#include "cohort/words/priors.h"
#include "lexicon/keys.h"

static Status prepare(const Parameters *parameters, Assets *assets) {
  TRY(vocabulary_prepare(parameters, assets));
  TRY(features_prepare(parameters, assets));
  TRY(mishearing_prepare(parameters, assets));
  TRY(confusions_prepare(parameters, assets));
  TRY(utterances_prepare(parameters, assets));
  return cost_prepare(parameters, assets);
}

static void label_axes(const Parameters *parameters G_GNUC_UNUSED, Bundle *labels) {
  for (const char *const *name = STAGE_NAMES; *name; name++)
    bundle_add_text(labels, "stage", *name);
}

static Status train(const Run *run, void **trained, Bundle *record) {
  double expected[STAGE_COUNT];
  cost_of_stages(run->parameters, run->assets, expected);
  CohortNetwork *network = cohort_network_create(run, expected);
  *trained = network;
  TRY(vocabulary_share(network->topology, run->parameters, run->assets, run->key,
                       &network->vocabulary));
  network->field = field_create(run->parameters, network->vocabulary->phone_count);
  const Features features = features_get(run->parameters, run->assets);
  patterns_draw(network->field, network->vocabulary->phones, &features, run->parameters, run->key);
  network->log_priors = priors_from_frequencies(network->vocabulary);
  TRY(network_list_prefixes(network));
  TRY(decoder_of(run->parameters)->train(network));
  if (run->key.run == 0) TRY(network_settle_prefixes(network, 1));
  stages_enter(&network->stages, STAGE_TEST);
  if (run->key.run == 0) example_record(network, record);
  decoder_of(run->parameters)->finish(network);
  bundle_add_int(record, "restored_words", network->restored_words);
  stages_pause(&network->stages);
  network->training_stages = network->stages;
  return PERCEPT_OK;
}

/* The paper's test: every word from rest, and after each, the first phone of a next word. */
static Status test_words(CohortNetwork *network, Bundle *record) {
  const Run *run = network->run;
  TRY(network_settle_prefixes(network, 1));
  stages_enter(&network->stages, STAGE_TEST);
  TRY(network_set_thresholds(network));
  bundle_add_int(record, "state_collisions", network->twins->collisions);
  const InputNoise noise = test_noise(run, DRAW_TEST_NOISE);
  const double *confusions = confusions_get(run->parameters, run->assets);
  g_autoptr(Hearing) hearing = NULL;
  g_autoptr(Verdicts) verdicts = NULL;
  int unsettled_probes = 0;
  TRY(hearing_create(network, noise, confusions, &hearing));
  TRY(verdicts_create(network, hearing, &verdicts));
  TRY(boundaries_test(network, verdicts, noise, confusions, record, &unsettled_probes));
  const int unsettled_words = hearing->own_states ? hearing->own_states->unsettled : 0;
  bundle_add_int(record, "unsettled_states",
                 network->unsettled_in_training + unsettled_words + unsettled_probes);
  if (comm_rank(run->comm) == 0)
    verdicts_record(verdicts, parameter_is(run->parameters, "word_results", "yes"), record);
  return PERCEPT_OK;
}

static Status test_graded(CohortNetwork *network, Bundle *record) {
  TRY(identification_test(network, record));
  if (!parameter_is(network->run->parameters, "word_results", "yes")) return PERCEPT_OK;
  return recognition_test(network, record);
}

static Status test(const Run *run, void *tested, Bundle *record) {
  CohortNetwork *network = tested;
  network_resume(network, run);
  TRY(network_rejoin_lexicon(network));
  TRY(network_list_prefixes(network));
  TRY(network_is_graded(network) ? test_graded(network, record) : test_words(network, record));
  stages_enter(&network->stages, STAGE_SPEECH);
  TRY(speech_test(network, record));

  stages_record(&network->stages, record);
  bundle_add_int(record, "word_count", network->vocabulary->word_count);
  bundle_add_int(record, "prefix_count", prefix_count(network->tree));
  bundle_add_double(record, "shared_memory", network->topology->peak_shared_bytes / MEGABYTE);
  bundle_add_double(record, "node_traffic", network->topology->bytes_from_other_nodes / MEGABYTE);
  return PERCEPT_OK;
}

const Model COHORT_MODEL = {
    .name = "cohort",
    .help = "Spoken words in a neural field (Valenti, Oosterveld & Scheutz)",
    .keys = {LEXICON_KEY_TABLE, COHORT_KEYS},
    .items = &COHORT_ITEMS,
    .outputs = COHORT_OUTPUTS,
    .options = COHORT_OPTIONS,
    .example = "runs: 2\nvary:\n  lexicon_size: [500, 2000]\n  field_size: [16, 32]\n",
    .prepare = prepare,
    .label_axes = label_axes,
    .estimate = cost_estimate,
    .pace = cost_pace,
    .start = stages_start_petsc,
    .train = train,
    .test = test,
    .present = word_trials_present,
    .save = cohort_save,
    .load = cohort_load,
    .answer = cohort_answer,
    .destroy = cohort_network_destroy,
    .read_trials = word_trials_read,
    .trial_keys = VOCABULARY_KEYS " phone_confusions",
    .concern = cohort_concern,
    .revision = COHORT_REVISION,
    .outdated = cohort_outdated};
