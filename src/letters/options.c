#include "letters/options.h"

#include "letters/stimuli/alphabet.h"

Architecture architecture_of(const Parameters *parameters) {
  return (Architecture)parameter_choice(parameters, "architecture");
}

NetworkShape network_shape(const Parameters *parameters) {
  return (NetworkShape){.side = parameter_int(parameters, "image_size"),
                        .depth = parameter_int(parameters, "hidden_layers"),
                        .hidden_units = parameter_int(parameters, "hidden_units"),
                        .letters = alphabet_size(parameters),
                        .batch = parameter_int(parameters, "batch_size")};
}

bool is_detail_run(const Parameters *parameters, uint64_t run) {
  return (double)run < parameter_real(parameters, "detail_runs");
}

static double real_or(const Parameters *parameters, const char *name, double automatic) {
  return parameter_is(parameters, name, "auto") ? automatic : parameter_real(parameters, name);
}

TrainingOptions training_options(const Parameters *parameters, uint64_t run) {
  /* A batch takes the mean of its changes, so `auto` keeps each image's effect until the steps
     would grow too large to be stable. */
  const int images = MIN(parameter_int(parameters, "batch_size"), 10);
  const double bp_rate = real_or(parameters, "bp_rate", 0.12 * images);
  const double delta_rate = real_or(parameters, "delta_rate", bp_rate);
  return (TrainingOptions){
      .architecture = architecture_of(parameters),
      .presentations = parameter_int(parameters, "presentations"),
      .snapshots = is_detail_run(parameters, run) ? parameter_int(parameters, "curve_points") : 0,
      .rbm_rate = (float)real_or(parameters, "rbm_rate", 0.007 * images),
      .error_rate = (float)(architecture_of(parameters) == HYBRID ? delta_rate : bp_rate)};
}

Status readout_check(const Parameters *parameters) {
  const Value *threshold = parameter(parameters, "spike_threshold");
  const Value *rest = parameter(parameters, "resting_potential");
  REQUIRE(threshold->number > rest->number,
          "spike_threshold (%s) must be above resting_potential (%s)", threshold->text, rest->text);
  enum { LONGEST_RACE = 10000 };
  if (parameter_real(parameters, "decision_noise") > 0 &&
      !(parameter_real(parameters, "deadline") <= LONGEST_RACE))
    return value_blame(
        parameter(parameters, "decision_noise"),
        BAD_INPUT("a race with noise needs a deadline of at most %d steps", LONGEST_RACE));
  return PERCEPT_OK;
}

TrialStorage trial_storage(const Parameters *parameters, TestKind kind) {
  if (kind == OWN_TEST && !parameter_is(parameters, "trials", "none")) return KEEP_NOTHING;
  if (parameter_is(parameters, "store_activations", "yes")) return KEEP_ACTIVATIONS;
  if (parameter_is(parameters, "store_stimuli", "yes")) return KEEP_STIMULUS;
  if (kind == OWN_TEST && parameter_is(parameters, "trial_results", "no")) return KEEP_NOTHING;
  return KEEP_ROW;
}

TestOptions test_options(const Run *run, TestKind kind) {
  const Parameters *parameters = run->parameters;
  const double training_noise = parameter_real(parameters, "pixel_noise");
  const double usual_noise = kind == OWN_TEST ? training_noise : 0;
  return (TestOptions){
      .degradation = {.mirror = (Mirror)parameter_choice(parameters, "test_mirror"),
                      .right = parameter_int(parameters, "test_shift"),
                      .down = parameter_int(parameters, "test_shift_down"),
                      .degrees = parameter_real(parameters, "test_rotation"),
                      .blur = parameter_real(parameters, "test_blur"),
                      .contrast = parameter_real(parameters, "test_contrast"),
                      .flip_chance = real_or(parameters, "test_pixel_noise", usual_noise)},
      .readout = {.integrator = {.rest = parameter_real(parameters, "resting_potential"),
                                 .threshold = parameter_real(parameters, "spike_threshold"),
                                 .gain = parameter_real(parameters, "input_gain"),
                                 .leak = parameter_real(parameters, "leak"),
                                 .noise = parameter_real(parameters, "decision_noise"),
                                 .deadline = parameter_real(parameters, "deadline")},
                  .with_bias = parameter_is(parameters, "output_bias", "yes"),
                  .sampled = parameter_is(parameters, "test_sampling", "yes") &&
                             ends_with_rbm_units(architecture_of(parameters)),
                  .lesion = parameter_real(parameters, "lesion"),
                  .key = run->test_key,
                  .lesion_key = run->steady_key},
      .storage = trial_storage(parameters, kind),
      .training_noise = training_noise,
      .with_matrices = is_detail_run(parameters, run->key.run),
      .with_pictures = run->key.run == 0 && parameter_is(parameters, "store_features", "yes"),
      .curve_by_letter = parameter_is(parameters, "curve_by_letter", "yes"),
      .curve_confusions = parameter_is(parameters, "curve_confusions", "yes")};
}
