#include "cohort/input/ear_features.h"

#include <math.h>

#include "cohort/run/draws.h"

enum { TOKENS_OF_A_PHONE = 200 };

/* The mean of a probability's fourth root, which lets rare confusions count. */
static void describe_phone(const Wiring *wiring, int phone, Random *random, double *values) {
  g_autoptr(GArray) spliced = g_array_new(FALSE, FALSE, sizeof(float));
  for (int token = 0; token < TOKENS_OF_A_PHONE; token++)
    bank_splice(wiring->ear->bank, &wiring->columns[phone], 1, random, spliced);
  const int width = wiring->ear->phone_count + 1;
  const Frames frames = {(float *)spliced->data, (int)spliced->len / width, width};
  for (int t = 0; t < frames.count; t++)
    for (int other = 0; other < wiring->phone_count; other++)
      values[other] +=
          sqrt(sqrt((double)frames_row(&frames, t)[wiring->columns[other]])) / frames.count;
}

static void scale_to_one(double *values, size_t phones) {
  for (size_t feature = 0; feature < phones; feature++) {
    double greatest = 0;
    for (size_t p = 0; p < phones; p++) greatest = MAX(greatest, values[p * phones + feature]);
    for (size_t p = 0; greatest > 0 && p < phones; p++) values[p * phones + feature] /= greatest;
  }
}

Features features_of_run(const Run *run, const Wiring *wiring, Bundle *room) {
  const Features given = features_get(run->parameters, run->assets);
  if (given.count || !wiring) return given;
  const size_t phones = wiring->phone_count;
  g_autofree double *values = g_new0(double, phones *phones);
  Random random = random_stream(run->key, DRAW_EAR_FEATURES, 0);
  for (uint64_t phone = 0; phone < phones; phone++) {
    describe_phone(wiring, (int)phone, &random, values + phone * phones);
    bundle_add(room, "keys", &phone, sizeof phone);
  }
  scale_to_one(values, phones);
  bundle_add(room, "values", values, phones * phones * sizeof(double));
  return (Features){.phones = (int)phones,
                    .count = (int)phones,
                    .values = bundle_get(room, "values", NULL),
                    .keys = bundle_get(room, "keys", NULL)};
}
