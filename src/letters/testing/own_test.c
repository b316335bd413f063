#include "letters/testing/own_test.h"

#include "letters/testing/details.h"
#include "letters/testing/trial_rows.h"

typedef struct {
  Details *details; /* either may be NULL */
  TrialRows *rows;
} Keepers;

static void keep_trial(int trial, Response response, void *context) {
  const Keepers *keepers = context;
  if (keepers->details) details_add(keepers->details, trial, response);
  if (keepers->rows) trial_rows_add(trial, response, keepers->rows);
}

static void record_scores(const Score *scores, int letters, Bundle *record) {
  for (const Score *score = scores; score < scores + letters; score++) {
    bundle_add_double(record, "rt", score_mean_time(*score));
    bundle_add_int(record, "test_count", score->shown);
    bundle_add_int(record, "error_count", score->shown - score->correct - score->silent);
    bundle_add_int(record, "silent_count", score->silent);
  }
  bundle_add_double(record, "accuracy", scores_accuracy(scores, letters));
}

static Status record_curve(const Run *run, const TrainedNetwork *trained, const Display *display,
                           Bundle *record) {
  const bool by_letter = parameter_is(run->parameters, "curve_by_letter", "yes");
  g_autoptr(Network) network = network_for(run->parameters);
  for (guint s = 0; s < trained->snapshots->len; s++) {
    const int presentations = g_array_index(trained->snapshot_times, int, s);
    network_unpack(network, trained->snapshots->pdata[s]);
    g_autofree Score *scores = scores_measure(run, network, display, (Witness){0});
    bundle_add_int(record, "curve_presentations", presentations);
    bundle_add_float(record, "curve_accuracy", (float)scores_accuracy(scores, display->letters));
    for (int letter = 0; by_letter && letter < display->letters; letter++) {
      bundle_add_int(record, "letter_curve_presentations", presentations);
      bundle_add_int(record, "letter_curve_item", letter);
      bundle_add_float(record, "letter_curve_accuracy", (float)scores_accuracy(scores + letter, 1));
      bundle_add_float(record, "letter_curve_rt", (float)score_mean_time(scores[letter]));
    }
    TRY(run->host->poll(run->host, 1));
  }
  return PERCEPT_OK;
}

/* The first layer's weights, and the first test image of each letter. */
static void record_pictures(const Network *network, const Display *display, Bundle *record) {
  const Layer *first = &network->layers[0];
  const int side = network->side;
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

Status testing_run(const Run *run, const TrainedNetwork *trained, Bundle *record) {
  const Parameters *parameters = run->parameters;
  Network *network = trained->network;
  const bool detail = is_detail_run(run);
  g_autoptr(Display) display = display_own(run, detail);
  g_autoptr(Details) details = detail ? details_create(network, display) : NULL;
  TrialRows rows = trial_rows_for(parameters, network, display, record);
  Keepers keepers = {details, trial_rows_are_own(parameters) ? &rows : NULL};
  g_autofree Score *scores = scores_measure(run, network, display, (Witness){keep_trial, &keepers});
  record_scores(scores, display->letters, record);
  if (detail) details_record(details, run, record);
  if (run->key.run == 0 && parameter_is(parameters, "store_features", "yes"))
    record_pictures(network, display, record);
  return trained->snapshots->len ? record_curve(run, trained, display, record) : PERCEPT_OK;
}
