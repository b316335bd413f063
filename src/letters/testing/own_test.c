#include "letters/testing/own_test.h"

#include "letters/testing/matrices.h"
#include "letters/testing/origins.h"
#include "letters/testing/scores.h"
#include "letters/testing/templates.h"

/* The untrained network is the run's own, with its first weights. */
static void record_baselines(const Run *run, NetworkShape shape, const TestOptions *options,
                             const Display *display, Bundle *record) {
  g_autofree Response *matched = match_test_templates(display);
  record_confusion(record, "template_confusion", display, matched, true);
  g_autofree Response *naive = match_training_templates(run, options->training_noise, display);
  record_confusion(record, "naive_template_confusion", display, naive, true);
  g_autoptr(Network) untrained = network_create(shape);
  network_randomise(untrained, run->key);
  ReadoutOptions forced = options->readout;
  forced.integrator.noise = 0; /* a forced choice needs no race */
  g_autofree Response *guessed = trials_run(untrained, forced, display, (TrialOutput){0});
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
    const CurvePoint point = {presentations, options->curve_by_letter, options->curve_confusions};
    record_curve_point(record, display, responses, point);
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
  record_scores(record, display, responses);
  if (options->storage >= KEEP_ROW) record_origins(record, run->parameters, display);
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
