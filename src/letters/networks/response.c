#include "letters/networks/response.h"

#include <math.h>

#include "letters/stimuli/draws.h"

double spike_step(const Integrator *integrator, double drive) {
  const double rise = integrator->gain * drive - integrator->leak;
  if (!(rise > 0)) return NAN;
  const double step = ceil((integrator->threshold - integrator->rest) / rise);
  return step > integrator->deadline ? NAN : step;
}

Readout readout_create(ReadoutOptions options, NetworkShape shape) {
  Readout readout = {.options = options,
                     .silenced_count = (int)lround(shape.hidden_units * options.lesion),
                     .noise = noise_from(random_stream(options.key, DRAW_TEST_UNITS, 0))};
  /* The same order at every size of lesion, so that a larger one contains a smaller. */
  for (int l = 0; readout.silenced_count && l < shape.depth; l++) {
    Random random = random_stream(options.key, DRAW_LESION, l);
    readout.silenced[l] = random_permutation(&random, shape.hidden_units);
  }
  return readout;
}

void readout_clear(Readout *readout) {
  for (int l = 0; l < MOST_HIDDEN_LAYERS; l++) g_clear_pointer(&readout->silenced[l], g_free);
}

static void activate_hidden_layers(Network *network, Readout *readout) {
  uint32_t samples[MOST_HIDDEN_UNITS / SEGMENT];
  for (int l = 0; l < network->shape.depth; l++) {
    Layer *layer = &network->layers[l];
    if (l > 0) layer_sum(layer, 1);
    if (readout->options.sampled)
      kernels.sample(layer->outputs, layer->width, layer->units, samples, 0, 1, &readout->noise);
    else
      kernels.logistic(layer->outputs, layer->width);
    for (int i = 0; i < readout->silenced_count; i++) layer->outputs[readout->silenced[l][i]] = 0;
  }
}

Response network_respond(Network *network, Readout *readout, BitRows image) {
  Layer *output = &network->layers[network->shape.depth];
  network_present(network, image, 1);
  activate_hidden_layers(network, readout);
  if (readout->options.with_bias) {
    layer_sum(output, 1);
  } else {
    memset(output->outputs, 0, output->width * sizeof(float));
    layer_add_inputs(output, 1);
  }
  /* The unit driven hardest spikes first, and wins a tie within a step. */
  const int first = largest_of(output->outputs, output->units);
  const double steps = spike_step(&readout->options.integrator, output->outputs[first]);
  return (Response){.letter = isnan(steps) ? -1 : first,
                    .steps = steps,
                    .forced = first,
                    .drive = output->outputs[first]};
}
