/* What a run needs. Its time is the weights that it touches, at a measured time for each. */
#include "base/memory.h"
#include "letters/letters.h"

static const double MOST_TRIAL_BYTES = 1000 * MEGABYTE;
static const double SECONDS_PER_WEIGHT = 2.3e-11, SECONDS_PER_DRAW = 4e-10;

typedef struct {
  double pixels, units, batch;
  double on;         /* pixels in an image */
  double upper;      /* rows of weights above the first layer, counting each as half */
  double each_image; /* seconds to fetch one */
} Sizes;

static double stage_seconds(const Sizes *n, TrainingStage stage) {
  const double visible = stage.layer ? n->units : n->pixels;
  const double active = stage.layer ? n->units / 2 : n->on;
  double rows = stage.layer ? 0.6 * n->on + n->upper : 1.3 * n->on + 3 * n->upper + n->pixels / 20;
  if (stage.is_rbm)
    rows = (stage.layer ? n->on : 0) + 4.5 * active + visible * (0.25 + MIN(1.5, 3 / n->batch));
  return stage.presentations * (n->each_image + SECONDS_PER_WEIGHT * n->units * rows +
                                (stage.is_rbm ? SECONDS_PER_DRAW * visible : 0));
}

/* The mean over runs, of which detail runs also test the baselines and each point of the curve. */
static double test_seconds(const Parameters *parameters, const Sizes *n, double tests) {
  const double detail_share =
      MIN(1, parameter_real(parameters, "detail_runs") / parameter_real(parameters, "runs"));
  const double passes = 1 + detail_share * (2 + parameter_real(parameters, "curve_points"));
  const bool degraded = parameter_real(parameters, "test_blur") > 0 ||
                        parameter_real(parameters, "test_contrast") < 1;
  const double forward = SECONDS_PER_WEIGHT * n->units * (n->on + 2 * n->upper);
  /* A race seldom lasts beyond a third of its deadline. */
  const double race = parameter_real(parameters, "decision_noise") > 0
                          ? SECONDS_PER_DRAW * network_shape(parameters).letters *
                                parameter_real(parameters, "deadline")
                          : 0;
  return tests * (passes * (n->each_image + forward) + race +
                  (degraded ? 8 * SECONDS_PER_DRAW * n->pixels : 0));
}

static double trial_bytes(const Parameters *parameters, TestKind kind) {
  const TrialStorage storage = trial_storage(parameters, kind);
  const NetworkShape shape = network_shape(parameters);
  const double units = shape.depth * shape.hidden_units + shape.letters;
  return (storage >= KEEP_ROW ? (kind == OWN_TEST ? 80 : 32) : 0) +
         (storage >= KEEP_STIMULUS ? shape.side * shape.side : 0) +
         (storage >= KEEP_ACTIVATIONS ? sizeof(float) * units : 0);
}

Status trial_storage_check(const Parameters *parameters, TestKind kind, double trials) {
  const double bytes = trials * trial_bytes(parameters, kind);
  REQUIRE(
      bytes <= MOST_TRIAL_BYTES,
      "keeping %.0f trials takes %.0f MB a run, past the limit of %.0f MB; test fewer images, or "
      "leave out store_activations and store_stimuli",
      trials, bytes / MEGABYTE, MOST_TRIAL_BYTES / MEGABYTE);
  return PERCEPT_OK;
}

Estimate letters_estimate(const Parameters *parameters, const Assets *assets) {
  const Drawings drawings = training_drawings(parameters, assets);
  const NetworkShape shape = network_shape(parameters);
  const double noise = parameter_real(parameters, "pixel_noise");
  Sizes n = {.pixels = shape.side * shape.side,
             .units = round_up(shape.hidden_units, LANES),
             .batch = shape.batch};
  n.on = drawings.mean_ink + noise * n.pixels;
  n.upper = ((shape.depth - 1) * n.units + shape.letters) / 2;
  n.each_image = 5e-8 + (noise > 0 ? SECONDS_PER_DRAW * n.pixels : 0);
  const double images = (double)drawings.count * shift_positions(parameters);
  const double tests = display_most_images(parameters, assets);
  const double weights = (n.pixels + 2 * n.upper) * n.units;

  const double testing = test_seconds(parameters, &n, tests) + 4e-9 * images;
  double seconds = 2 * SECONDS_PER_DRAW * weights + 4e-9 * images + testing;
  TrainingStage stages[MOST_STAGES];
  const int count = training_stages(training_options(parameters, 0), shape.depth, stages);
  for (int s = 0; s < count; s++) seconds += stage_seconds(&n, stages[s]);

  const bool details = parameter_real(parameters, "detail_runs") > 0;
  const double networks = 1 + (details ? 1 + parameter_real(parameters, "curve_points") : 0);
  const double floats =
      networks * weights + MAX(n.batch, 64) * (8 * n.units + n.pixels / 8) + 130 * n.pixels;
  /* Rows are held as they grow, and again as they are sent. */
  const double rows = 3 * tests * trial_bytes(parameters, OWN_TEST);
  const double responses = (details ? 4 : 1) * tests * sizeof(Response);
  return (Estimate){.seconds = seconds,
                    .test_seconds = testing,
                    .rank_bytes =
                        4 * floats + (images + tests) * (n.pixels / 8 + 8) + rows + responses,
                    .most_ranks = 1};
}

/* Presentations for a calibration run of about a tenth of a second. */
double letters_short_length(const Parameters *parameters, const Assets *assets) {
  const double share = MIN(1, 0.1 / letters_estimate(parameters, assets).seconds);
  return MAX(1, (int)(share * parameter_real(parameters, "presentations")));
}
