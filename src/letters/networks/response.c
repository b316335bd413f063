#include "letters/networks/response.h"

#include <math.h>

#include "base/memory.h"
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
                     .rises = aligned_new(float, round_up(shape.letters, LANES)),
                     .heights = aligned_new(float, round_up(shape.letters, LANES)),
                     .noise = noise_from(random_stream(options.key, DRAW_TEST_UNITS, 0))};
  /* The same order at every size of lesion, so that a larger one contains a smaller. */
  for (int l = 0; readout.silenced_count && l < shape.depth; l++) {
    Random random = random_stream(options.lesion_key, DRAW_LESION, l);
    readout.silenced[l] = random_permutation(&random, shape.hidden_units);
  }
  return readout;
}

void readout_clear(Readout *readout) {
  for (int l = 0; l < MOST_HIDDEN_LAYERS; l++) g_clear_pointer(&readout->silenced[l], g_free);
  g_clear_pointer(&readout->rises, g_free);
  g_clear_pointer(&readout->heights, g_free);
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

/* Equation 8 step by step. Each race has its own stream, so that every threshold meets the same
   noise. Of the units that spike in one step, the highest wins. */
static void race(Readout *readout, const Layer *output, Response *response) {
  const Integrator *integrator = &readout->options.integrator;
  const float height = (float)(integrator->threshold - integrator->rest);
  const int deadline = (int)integrator->deadline;
  Noise noise = noise_from(random_stream(readout->options.key, DRAW_DECISION, readout->races++));
  for (int k = 0; k < output->units; k++) {
    readout->rises[k] = (float)(integrator->gain * output->outputs[k] - integrator->leak);
    readout->heights[k] = 0;
  }
  for (int step = 1; step <= deadline; step++) {
    kernels.add_scaled(readout->heights, 1, readout->rises, output->width);
    kernels.add_gaussian(readout->heights, output->units, (float)integrator->noise, &noise);
    int spikes = 0;
    for (int k = 0; k < output->units; k++) spikes += readout->heights[k] >= height;
    if (!spikes) continue;
    response->letter = largest_of(readout->heights, output->units);
    response->steps = step;
    return;
  }
}

Response network_respond(Network *network, Readout *readout) {
  Layer *output = &network->layers[network->shape.depth];
  activate_hidden_layers(network, readout);
  if (readout->options.with_bias) {
    layer_sum(output, 1);
  } else {
    memset(output->outputs, 0, output->width * sizeof(float));
    layer_add_inputs(output, 1);
  }
  const int first = largest_of(output->outputs, output->units);
  Response response = {
      .letter = -1, .steps = NAN, .forced = first, .drive = output->outputs[first]};
  if (readout->options.integrator.noise > 0) {
    race(readout, output, &response);
    return response;
  }
  /* The unit driven hardest spikes first, and wins a tie within a step. */
  response.steps = spike_step(&readout->options.integrator, response.drive);
  if (!isnan(response.steps)) response.letter = first;
  return response;
}
