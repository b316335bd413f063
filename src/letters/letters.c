/* The letter model: draw a network, train it, test it. */
#include "letters/letters.h"

#include "base/text.h"
#include "letters/stimuli/alphabet.h"
#include "letters/stimuli/frequencies.h"

static Status prepare(const Parameters *parameters, Assets *assets) {
  TRY(readout_check(parameters));
  TRY(pool_prepare(parameters, assets));
  TRY(display_prepare(parameters, assets));
  TRY(trial_storage_check(parameters, OWN_TEST, display_most_images(parameters, assets)));
  return frequencies_prepare(parameters, assets);
}

/* Whether the cells may draw a letter in different cases, though they must share its label. */
static bool case_varies(const Parameters *parameters) {
  for (const StudyKey *key = parameters->keys; key < parameters->keys + parameters->count; key++)
    if (text_listed("case images", key->key->name) && key->levels->len > 1) return true;
  return false;
}

static void label_axes(const Parameters *parameters, Bundle *labels) {
  g_auto(GStrv) letters =
      case_varies(parameters) ? alphabet_letters(parameters) : alphabet_labels(parameters);
  for (char **letter = letters; *letter; letter++) {
    bundle_add_text(labels, "letter", *letter);
    bundle_add_text(labels, "response", *letter);
    bundle_add_text(labels, "other_letter", *letter);
  }
}

static Status train(const Run *run, void **network, Bundle *record) {
  const Parameters *parameters = run->parameters;
  const Pool *pool = pool_get(parameters, run->assets);
  g_autofree double *shares = frequencies_training_shares(parameters, run->assets, pool->letters);
  g_auto(TrainingImages) source =
      training_images_create(pool, pool_hold_out(parameters, run->assets), run->key, shares,
                             parameter_real(parameters, "pixel_noise"));
  *network = network_create(network_shape(parameters));
  network_randomise(*network, run->key);
  TRY(training_run(run, *network, training_options(parameters, run->key.run), &source));
  if (is_detail_run(parameters, run->key.run) || run->key.run == 0) {
    const size_t bytes = pool->letters * sizeof(double);
    bundle_add(record, "letter_frequency", frequencies_counted(parameters, run->assets), bytes);
    bundle_add(record, "training_share", shares, bytes);
  }
  return PERCEPT_OK;
}

/* A loaded network may be given several ranks, of which it uses the first. */
static Status test(const Run *run, void *network, Bundle *record) {
  const TestOptions options = test_options(run, OWN_TEST);
  const bool first = comm_rank(run->comm) == 0;
  return comm_agree(run->comm, first ? own_test_run(run, network, &options, record) : PERCEPT_OK);
}

static void destroy(void *network) { network_destroy(network); }

static const char *concern(const Parameters *parameters G_GNUC_UNUSED, const Bundle *record) {
  const size_t letters = bundle_count(record, "test_count", sizeof(int));
  const int *shown = bundle_get(record, "test_count", NULL);
  const int *silent = bundle_get(record, "silent_count", NULL);
  const double *accuracy = bundle_get(record, "accuracy", NULL);
  if (!letters || !silent || !accuracy) return NULL;
  double trials = 0, silences = 0;
  for (size_t letter = 0; letter < letters; letter++) {
    trials += shown[letter];
    silences += silent[letter];
  }
  if (silences == trials) return "never responded";
  /* Less than a twentieth of the way from guessing to naming everything. */
  const double chance = 1 / (double)letters;
  const bool mostly_silent = 2 * silences > trials;
  if (*accuracy >= chance + (1 - chance) / 20)
    return mostly_silent ? "silent on most trials, which accuracy counts as errors" : NULL;
  return mostly_silent ? "silent on most trials, and so at or near chance"
                       : "ended at or near chance";
}

static const char *outdated(const Run *run, int revision, const Bundle *record) {
  const Parameters *parameters = run->parameters;
  if (revision >= 2) return NULL;
  if (training_drawings(parameters, run->assets).sixteen_bit)
    return "16-bit pictures were read with thinner strokes than their 8-bit copies";
  const Architecture architecture = architecture_of(parameters);
  const NetworkShape shape = network_shape(parameters);
  if (bundle_count(record, "curve_accuracy", sizeof(float)) &&
      (architecture == RBM || architecture == RBM_BP) && shape.depth > 1 &&
      shape.hidden_units % LANES)
    return "the learning curve of a deep RBM was measured with some labels half on";
  return NULL;
}

static const SavedAxis SAVED_AXES[] = {{"snapshot"}, {"network_value"}, {"pixel"},  {"hidden_1"},
                                       {"hidden_2"}, {"hidden_3"},      {"letter"}, {0}};

static const Option OPTIONS[] = {{"image", "FILE.png", "A picture to name"}, {0}};

const Model LETTERS_MODEL = {
    .name = "letters",
    .help = "Letter perception with RBMs and back-propagation (Klein, Frank, Madec & Grainger)",
    .keys = KEY_TABLES(LETTERS_KEYS, FREQUENCY_KEYS, LETTERS_TEST_KEYS),
    .items = &LETTERS_ITEMS,
    .outputs = LETTERS_OUTPUTS,
    .minor_outputs = "*_rt_?0 *curve_presentations *curve_item *curve_response features stimuli "
                     "activations_2 activations_3",
    .saved_axes = SAVED_AXES,
    .options = OPTIONS,
    .example = "runs: 8\nvary:\n  architecture: [rbm, bp]\n  frequency: [none, raw]\n",
    .prepare = prepare,
    .label_axes = label_axes,
    .estimate = letters_estimate,
    .length_key = "presentations",
    .short_length = letters_short_length,
    .train = train,
    .test = test,
    .present = letters_present,
    .save = letters_save,
    .load = letters_load,
    .answer = letters_answer,
    .describe = letters_describe,
    .draw = letters_draw,
    .destroy = destroy,
    .read_trials = letters_read_trials,
    .trial_keys = "alphabet image_size test_grey ink hidden_layers hidden_units store_activations "
                  "store_stimuli",
    .concern = concern,
    .revision = 2,
    .outdated = outdated};
