#include "letters/testing/own_test.h"

#include <math.h>

#include "letters/testing/matrices.h"
#include "letters/testing/templates.h"

typedef struct {
  int correct, silent;
  double steps; /* of the correct trials together */
} Score;

static double mean_time(Score score) { return score.correct ? score.steps / score.correct : NAN; }

/* Gives a score for each letter, and returns the share of all images that were named correctly. */
static double score_letters(const Display *display, const Response *responses, Score **scores) {
  *scores = g_new0(Score, display->letters);
  double correct = 0;
  for (int trial = 0; trial < display->count; trial++) {
    Score *score = *scores + display->items[trial];
    score->silent += responses[trial].letter < 0;
    if (responses[trial].letter != display->items[trial]) continue;
    correct++;
    score->correct++;
    score->steps += responses[trial].steps;
  }
  return correct / display->count;
}

static void record_scores(const Display *display, const Response *responses, Bundle *record) {
  g_autofree Score *scores = NULL;
  bundle_add_double(record, "accuracy", score_letters(display, responses, &scores));
  for (int letter = 0; letter < display->letters; letter++) {
    const Score score = scores[letter];
    bundle_add_double(record, "rt", mean_time(score));
    bundle_add_int(record, "test_count", display->shown[letter]);
    bundle_add_int(record, "error_count", display->shown[letter] - score.correct - score.silent);
    bundle_add_int(record, "silent_count", score.silent);
  }
}

/* The untrained network is the run's own, with its first weights. */
static void record_baselines(const Run *run, NetworkShape shape, const TestOptions *options,
                             const Display *display, Bundle *record) {
  g_autofree Response *matched = match_test_templates(display);
  record_confusion(record, "template_confusion", display, matched, true);
  g_autofree Response *naive = match_training_templates(run, options->training_noise, display);
  record_confusion(record, "naive_template_confusion", display, naive, true);
  g_autoptr(Network) untrained = network_create(shape);
  network_randomise(untrained, run->key);
  g_autofree Response *guessed = trials_run(untrained, options->readout, display, (TrialOutput){0});
  record_confusion(record, "untrained_confusion", display, guessed, true);
}

static Status record_curve(const Run *run, const Network *trained, const TestOptions *options,
                           const Display *display, Bundle *record) {
  g_autoptr(Network) network = network_create(trained->shape);
  for (guint s = 0; s < trained->snapshots->len; s++) {
    const int presentations = g_array_index(trained->snapshot_times, int, s);
    network_unpack(network, trained->snapshots->pdata[s]);
    g_autofree Response *responses =
        trials_run(network, options->readout, display, (TrialOutput){0});
    g_autofree Score *scores = NULL;
    bundle_add_int(record, "curve_presentations", presentations);
    bundle_add_float(record, "curve_accuracy", (float)score_letters(display, responses, &scores));
    for (int letter = 0; options->curve_by_letter && letter < display->letters; letter++) {
      const double accuracy = (double)scores[letter].correct / display->shown[letter];
      bundle_add_int(record, "letter_curve_presentations", presentations);
      bundle_add_int(record, "letter_curve_item", letter);
      bundle_add_float(record, "letter_curve_accuracy", (float)accuracy);
      bundle_add_float(record, "letter_curve_rt", (float)mean_time(scores[letter]));
    }
    TRY(run->host->poll(run->host, 1));
  }
  return PERCEPT_OK;
}

/* The first layer's weights, and the first test image of each letter. */
static void record_pictures(const Network *network, const Display *display, Bundle *record) {
  const Layer *first = &network->layers[0];
  const int side = network->shape.side;
  for (int j = 0; j < first->units; j++)
    for (int p = 0; p < first->inputs; p++)
      bundle_add_float(record, "features",
                       first->weights[(size_t)transposed_pixel(p, side) * first->width + j]);
  for (int trial = 0; trial < display->count; trial++) {
    if (trial > 0 && display->items[trial] == display->items[trial - 1]) continue;
    const uint32_t *bits = bit_rows_from(display->images, trial).bits;
    for (int p = 0; p < first->inputs; p++)
      bundle_add_float(record, "stimuli", bit_is_on(bits, transposed_pixel(p, side)));
  }
}

Status own_test_run(const Run *run, Network *network, const TestOptions *options, Bundle *record) {
  const NetworkShape shape = network->shape;
  g_autoptr(Display) display = display_own(run, options->degradation, options->with_matrices);
  g_autofree float *hidden_means =
      options->with_matrices ? g_new0(float, (size_t)shape.letters *shape.hidden_units) : NULL;
  const TrialOutput output = {options->storage, record, hidden_means};
  g_autofree Response *responses = trials_run(network, options->readout, display, output);
  record_scores(display, responses, record);
  if (options->with_matrices) {
    record_confusion(record, "confusion", display, responses, false);
    record_confusion(record, "forced_confusion", display, responses, true);
    record_baselines(run, shape, options, display, record);
    record_letter_distances(record, display, hidden_means, shape.hidden_units);
  }
  if (options->with_pictures) record_pictures(network, display, record);
  return network->snapshots->len ? record_curve(run, network, options, display, record)
                                 : PERCEPT_OK;
}
