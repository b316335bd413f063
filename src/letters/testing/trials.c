#include "letters/testing/trials.h"

#include <math.h>

static void add_row(Bundle *record, int trial, int item, Response response) {
  bundle_add_int(record, "trial_number", trial + 1);
  bundle_add_int(record, "trial_item", item);
  bundle_add_int(record, "trial_response", response.letter);
  bundle_add_float(record, "trial_correct", item < 0 ? NAN : (float)(response.letter == item));
  bundle_add_double(record, "trial_rt", response.steps);
  bundle_add_float(record, "trial_drive", response.drive);
  bundle_add_int(record, "trial_forced_response", response.forced);
}

static void add_stimulus(Bundle *record, const uint32_t *bits, const uint8_t *greys, int side) {
  uint8_t pixels[LARGEST_IMAGE * LARGEST_IMAGE];
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      pixels[y * side + x] = greys ? greys[x * side + y] : bit_is_on(bits, x * side + y);
  bundle_add(record, "trial_stimuli", pixels, (size_t)side * side);
}

static void add_activations(Bundle *record, const Network *network) {
  static const char *const hidden[] = {"activations_1", "activations_2", "activations_3"};
  const int depth = MIN(network->shape.depth, MOST_HIDDEN_LAYERS);
  for (int l = 0; l <= depth; l++) {
    const Layer *layer = &network->layers[l];
    bundle_add(record, l < depth ? hidden[l] : "output_drives", layer->outputs,
               layer->units * sizeof(float));
  }
}

static void add_to_mean(float *restrict mean, const Layer *layer, int trials) {
  const float share = 1 / (float)trials;
  for (int j = 0; j < layer->units; j++) mean[j] += share * layer->outputs[j];
}

Response *trials_run(Network *network, ReadoutOptions options, const Display *display,
                     TrialOutput output) {
  g_auto(Readout) readout = readout_create(options, network->shape);
  const Layer *top = &network->layers[network->shape.depth - 1];
  Response *responses = g_new0(Response, display->count);
  for (int trial = 0; trial < display->count; trial++) {
    const BitRows image = bit_rows_from(display->images, trial);
    const int item = display->items[trial];
    const size_t pixels = (size_t)display->side * display->side;
    const uint8_t *greys = display->greys ? display->greys + trial * pixels : NULL;
    if (greys)
      network_present_greys(network, greys);
    else
      network_present(network, image, 1);
    responses[trial] = network_respond(network, &readout);
    if (output.storage >= KEEP_ROW) add_row(output.record, trial, item, responses[trial]);
    if (output.storage >= KEEP_STIMULUS)
      add_stimulus(output.record, image.bits, greys, display->side);
    if (output.storage >= KEEP_ACTIVATIONS) add_activations(output.record, network);
    if (output.hidden_means)
      add_to_mean(output.hidden_means + (size_t)item * top->units, top, display->shown[item]);
  }
  return responses;
}
