#include "letters/networks/response.h"

#include <math.h>

#include "letters/networks/training.h"
#include "letters/stimuli/draws.h"

double spike_step(const Integrator *integrator, double drive) {
  const double rise = integrator->gain * drive - integrator->leak;
  if (!(rise > 0)) return NAN;
  const double step = ceil((integrator->threshold - integrator->rest) / rise);
  return step > integrator->deadline ? NAN : step;
}

Status readout_check(const Parameters *parameters) {
  REQUIRE(parameter_real(parameters, "spike_threshold") >
              parameter_real(parameters, "resting_potential"),
          "spike_threshold (%s) must be above resting_potential (%s)",
          parameter_text(parameters, "spike_threshold"),
          parameter_text(parameters, "resting_potential"));
  return PERCEPT_OK;
}

Readout readout_create(const Run *run) {
  const Parameters *parameters = run->parameters;
  const int units = parameter_int(parameters, "hidden_units");
  Readout readout = {.integrator = {.rest = parameter_real(parameters, "resting_potential"),
                                    .threshold = parameter_real(parameters, "spike_threshold"),
                                    .gain = parameter_real(parameters, "input_gain"),
                                    .leak = parameter_real(parameters, "leak"),
                                    .deadline = parameter_real(parameters, "deadline")},
                     .with_bias = parameter_is(parameters, "output_bias", "yes"),
                     .sampled = parameter_is(parameters, "test_sampling", "yes") &&
                                ends_with_rbm_units(parameters),
                     .silenced_count = (int)lround(units * parameter_real(parameters, "lesion")),
                     .noise = noise_from(random_stream(run->test_key, DRAW_TEST_UNITS, 0))};
  /* The same order at every size of lesion, so that a larger one contains a smaller. */
  for (int l = 0; readout.silenced_count && l < parameter_int(parameters, "hidden_layers"); l++) {
    Random random = random_stream(run->test_key, DRAW_LESION, l);
    readout.silenced[l] = random_permutation(&random, units);
  }
  return readout;
}

void readout_clear(Readout *readout) {
  for (int l = 0; l < MOST_HIDDEN_LAYERS; l++) g_clear_pointer(&readout->silenced[l], g_free);
}

static void activate_hidden_layers(Network *network, Readout *readout) {
  uint32_t samples[MOST_HIDDEN_UNITS / SEGMENT];
  for (int l = 0; l < network->depth; l++) {
    Layer *layer = &network->layers[l];
    if (l > 0) layer_sum(layer, 1);
    if (readout->sampled)
      kernels.sample(layer->outputs, layer->width, layer->units, samples, 0, 1, &readout->noise);
    else
      kernels.logistic(layer->outputs, layer->width);
    for (int i = 0; i < readout->silenced_count; i++) layer->outputs[readout->silenced[l][i]] = 0;
  }
}

Response network_respond(Network *network, Readout *readout, BitRows image) {
  Layer *output = &network->layers[network->depth];
  network_present(network, image, 1);
  activate_hidden_layers(network, readout);
  if (readout->with_bias) {
    layer_sum(output, 1);
  } else {
    memset(output->outputs, 0, output->width * sizeof(float));
    layer_add_inputs(output, 1);
  }
  /* The unit driven hardest spikes first, and wins a tie within a step. */
  const int first = largest_of(output->outputs, output->units);
  const double steps = spike_step(&readout->integrator, output->outputs[first]);
  return (Response){.letter = isnan(steps) ? -1 : first,
                    .steps = steps,
                    .forced = first,
                    .drive = output->outputs[first]};
}
