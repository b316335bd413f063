/* One run of the letter model: draw a network, train it, test it. */
#include "letters/letters.h"

#include "base/memory.h"
#include "letters/alphabet.h"
#include "letters/frequencies.h"
#include "letters/network_file.h"
#include "letters/testing.h"
#include "letters/training.h"

static Status prepare(const Parameters *parameters, Assets *assets) {
  TRY(pool_prepare(parameters, assets));
  return frequencies_prepare(parameters, assets);
}

static void label_axes(const Parameters *parameters, Bundle *labels) {
  g_auto(GStrv) letters = alphabet_letters(parameters);
  for (char **letter = letters; *letter; letter++) {
    bundle_add_text(labels, "letter", *letter);
    bundle_add_text(labels, "response", *letter);
    bundle_add_text(labels, "other_letter", *letter);
  }
}

/* Counts the weights that each presentation touches, at a measured time for each. */
static Estimate estimate(const Parameters *parameters, const Assets *assets) {
  const double seconds_per_weight = 2.3e-11, seconds_per_draw = 4e-10;
  g_auto(GStrv) alphabet = alphabet_letters(parameters);
  const double letters = g_strv_length(alphabet), side = parameter_real(parameters, "image_size");
  const double units = round_up(parameter_int(parameters, "hidden_units"), LANES);
  const double depth = parameter_real(parameters, "hidden_layers"), pixels = side * side;
  const double batch = parameter_real(parameters, "batch_size");
  const double noise = parameter_real(parameters, "pixel_noise");
  double ink = 0, images = 0;
  pool_estimate(parameters, assets, &ink, &images);
  const double on = ink + noise * pixels, upper = ((depth - 1) * units + letters) / 2;
  const double each_image = 5e-8 + (noise > 0 ? seconds_per_draw * pixels : 0);

  Stage stages[MOST_STAGES];
  const int count = training_stages(parameters, stages);
  const double tests = MIN(letters * parameter_real(parameters, "test_images"), images / 5);
  double seconds = 2 * seconds_per_draw * (pixels + 2 * upper) * units + 4e-9 * images +
                   tests * (each_image + seconds_per_weight * units * (on + 2 * upper));
  for (const Stage *stage = stages; stage < stages + count; stage++) {
    const double visible = stage->level ? units : pixels, active = stage->level ? units / 2 : on;
    double rows = stage->level ? 0.6 * on + upper : 1.3 * on + 3 * upper + pixels / 20;
    if (stage->is_rbm)
      rows = (stage->level ? on : 0) + 4.5 * active + visible * (0.25 + MIN(1.5, 3 / batch));
    seconds += stage->presentations * (each_image + seconds_per_weight * units * rows +
                                       (stage->is_rbm ? seconds_per_draw * visible : 0));
  }
  const double floats =
      (pixels + depth * units) * units + MAX(batch, 64) * (8 * units + pixels / 8) + 130 * pixels;
  return (Estimate){seconds, .rank_bytes = 4 * floats + images * (pixels / 8 + 4), .most_ranks = 1};
}

static double short_length(const Parameters *parameters, const Assets *assets) {
  const double share = MIN(1, 0.1 / estimate(parameters, assets).seconds);
  return MAX(1, (int)(share * parameter_real(parameters, "presentations")));
}

typedef struct {
  const Test *test;
  Bundle *record;
} Curve;

static void add_curve_point(int presentations, void *context) {
  const Curve *curve = context;
  bundle_add_int(curve->record, "curve_presentations", presentations);
  bundle_add_float(curve->record, "curve_accuracy", (float)test_accuracy(curve->test));
}

static Status run_network(const Run *run, Bundle *record) {
  const Parameters *parameters = run->parameters;
  const Pool *pool = pool_get(parameters, run->assets);
  g_autofree double *shares = frequencies_training_shares(parameters, run->assets, pool->letters);
  g_autoptr(Stimuli) stimuli =
      stimuli_create(pool, run->key, shares, parameter_real(parameters, "pixel_noise"));
  g_autoptr(Network) network = network_create(
      parameter_int(parameters, "image_size"), parameter_int(parameters, "hidden_layers"),
      parameter_int(parameters, "hidden_units"), pool->letters,
      parameter_int(parameters, "batch_size"));
  network_randomise(network, run->key);

  const bool detail = (double)run->key.run < parameter_real(parameters, "detail_runs");
  const Test test = {network, stimuli, parameter_int(parameters, "test_images")};
  const Observer observer = {detail ? parameter_int(parameters, "curve_points") : 0,
                             add_curve_point, &(Curve){&test, record}};
  TRY(training_run(run, network, stimuli, observer));

  test_record(&test, detail, record);
  if (detail || run->key.run == 0) {
    const size_t bytes = pool->letters * sizeof(double);
    bundle_add(record, "letter_frequency", frequencies_counted(parameters, run->assets), bytes);
    bundle_add(record, "training_share", shares, bytes);
  }
  if (run->key.run == 0 && parameter_is(parameters, "store_features", "yes"))
    test_record_pictures(&test, record);
  g_auto(GStrv) letters = run->host->save_model ? alphabet_letters(parameters) : NULL;
  if (letters) network_save(network, (const char *const *)letters, run->host);
  return PERCEPT_OK;
}

const Model LETTERS_MODEL = {
    .name = "letters",
    .help = "Letter perception with RBMs and back-propagation (Klein, Frank, Madec & Grainger)",
    .keys = {LETTERS_KEYS, FREQUENCY_KEYS},
    .items = &LETTERS_ITEMS,
    .outputs = LETTERS_OUTPUTS,
    .example = "runs: 8\nvary:\n  architecture: [rbm, bp]\n  frequency: [none, raw]\n",
    .prepare = prepare,
    .label_axes = label_axes,
    .estimate = estimate,
    .length_key = "presentations",
    .short_length = short_length,
    .run = run_network};
