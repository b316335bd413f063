#include "cohort/ear/cost.h"

#include "cohort/ear/optimiser.h"
#include "cohort/ear/source.h"
#include "cohort/ear/training.h"

/* Seconds to read a frame and fit Gaussians to it, and to distort a row. */
static const double READING_A_FRAME = 1.5e-5, DISTORTING_A_ROW = 2.5e-6;
/* The bank, as bytes and as floats, at its usual size. */
static const double BANK_BYTES = 25e6;
/* Arrays like the parameters that training holds, with those of a checkpoint on its way. */
enum { PARAMETER_COPIES = 16, EXCHANGES_A_STEP = 3 + LAYERS };

static double planned(const Bundle *arrays, const char *name) {
  return *(const double *)bundle_get(arrays, name, NULL);
}

Estimate ear_estimate(const Parameters *parameters, const Assets *assets, double product_seconds) {
  if (!ear_wanted(parameters)) return (Estimate){0};
  const Bundle *arrays = ear_prepared(parameters, assets);
  Estimate cost = {.rank_bytes = BANK_BYTES + 2.0 * (double)bundle_bytes(arrays)};
  if (!bundle_get(arrays, PLANNED_PHONES, NULL)) return cost;
  const int phones = (int)bundle_count(arrays, PLANNED_PHONES, sizeof(int));
  const bool has_network = bundle_int(arrays, PLANNED_SOUND);
  const double frames = planned(arrays, PLANNED_ALL_FRAMES);
  const double values_a_frame = has_network ? FINE_BANDS : phones + 1;
  cost.seconds = READING_A_FRAME * frames;
  cost.divided_bytes = frames * (sizeof(float) * values_a_frame + sizeof(int16_t));
  if (!has_network) return cost;

  const EarOptions options = ear_options(parameters);
  const double steps = ear_training_steps(options, planned(arrays, PLANNED_FRAMES));
  const double rows = steps * CORPUS_PARTS * PART_ROWS;
  const double size = ear_network_size(options.units, phones);
  /* A row takes a product forward and two back. Aligning hears each frame twice or so. */
  const double products =
      size * (3 * rows + 2.5 * frames + steps * optimiser_products(options.units));
  cost.seconds += product_seconds * products + DISTORTING_A_ROW * rows;
  /* No more ranks than the corpus has parts can help. */
  cost.serial_seconds = cost.seconds / (2 * CORPUS_PARTS);
  cost.most_ranks = CORPUS_PARTS;
  cost.exchanges = EXCHANGES_A_STEP * steps;
  cost.traffic_bytes = 2 * sizeof(float) * size * steps;
  cost.rank_bytes += PARAMETER_COPIES * sizeof(float) * size;
  return cost;
}
