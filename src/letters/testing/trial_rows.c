#include "letters/testing/trial_rows.h"

#include <math.h>

#include "base/memory.h"
#include "letters/stimuli/alphabet.h"

static const double MOST_BYTES = 1000 * MEGABYTE;

static bool keeps_activations(const Parameters *parameters) {
  return parameter_is(parameters, "store_activations", "yes");
}

static bool keeps_stimuli(const Parameters *parameters) {
  return keeps_activations(parameters) || parameter_is(parameters, "store_stimuli", "yes");
}

bool trial_rows_are_own(const Parameters *parameters) {
  return parameter_is(parameters, "trials", "none") &&
         (parameter_is(parameters, "trial_results", "yes") || keeps_stimuli(parameters));
}

double trial_rows_bytes(const Parameters *parameters, double trials) {
  const double row = 32, side = parameter_real(parameters, "image_size");
  const double units =
      parameter_real(parameters, "hidden_layers") * parameter_real(parameters, "hidden_units") +
      alphabet_size(parameters);
  return trials * (row + (keeps_stimuli(parameters) ? side * side : 0) +
                   (keeps_activations(parameters) ? sizeof(float) * units : 0));
}

Status trial_rows_check(const Parameters *parameters, double trials) {
  const double bytes = trial_rows_bytes(parameters, trials);
  REQUIRE(
      bytes <= MOST_BYTES,
      "keeping %.0f trials takes %.0f MB a run, past the limit of %.0f MB; test fewer images, or "
      "leave out store_activations and store_stimuli",
      trials, bytes / MEGABYTE, MOST_BYTES / MEGABYTE);
  return PERCEPT_OK;
}

TrialRows trial_rows_for(const Parameters *parameters, const Network *network,
                         const Display *display, Bundle *record) {
  return (TrialRows){.network = network,
                     .display = display,
                     .with_stimuli = keeps_stimuli(parameters),
                     .with_activations = keeps_activations(parameters),
                     .record = record};
}

static void add_stimulus(const TrialRows *rows, int trial) {
  const int side = rows->display->side;
  const uint32_t *bits = bit_rows_from(rows->display->images, trial).bits;
  uint8_t pixels[LARGEST_IMAGE * LARGEST_IMAGE];
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) pixels[y * side + x] = bit_is_on(bits, x * side + y);
  bundle_add(rows->record, "trial_stimuli", pixels, (size_t)side * side);
}

static void add_activations(const TrialRows *rows) {
  static const char *const hidden[MOST_HIDDEN_LAYERS] = {"activations_1", "activations_2",
                                                         "activations_3"};
  const int depth = MIN(rows->network->depth, MOST_HIDDEN_LAYERS);
  for (int l = 0; l <= depth; l++) {
    const Layer *layer = &rows->network->layers[l];
    bundle_add(rows->record, l < depth ? hidden[l] : "output_drives", layer->outputs,
               layer->units * sizeof(float));
  }
}

void trial_rows_add(int trial, Response response, void *context) {
  const TrialRows *rows = context;
  Bundle *record = rows->record;
  const int item = rows->display->items[trial];
  bundle_add_int(record, "trial_number", trial + 1);
  bundle_add_int(record, "trial_item", item);
  bundle_add_int(record, "trial_response", response.letter);
  bundle_add_float(record, "trial_correct", item < 0 ? NAN : (float)(response.letter == item));
  bundle_add_double(record, "trial_rt", response.steps);
  bundle_add_float(record, "trial_drive", response.drive);
  bundle_add_int(record, "trial_forced_response", response.forced);
  if (rows->with_stimuli) add_stimulus(rows, trial);
  if (rows->with_activations) add_activations(rows);
}
