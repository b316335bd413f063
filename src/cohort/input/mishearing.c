#include "cohort/input/mishearing.h"

#include <math.h>

#include "cohort/input/confusions.h"

static const double SHARPEST = 700;
enum { BISECTIONS = 50 };

/* Leaves a row alone if its totals are 0, and all if there are none. */
static void replace_rows(double *chances, const double *totals, size_t phones) {
  for (size_t first = 0; totals && first < phones * phones; first += phones) {
    const double *row = totals + first;
    for (size_t heard = 0; row[phones - 1] > 0 && heard < phones; heard++)
      chances[first + heard] = (row[heard] - (heard ? row[heard - 1] : 0)) / row[phones - 1];
  }
}

/* Fills in the chances, and returns the share of the words' phones that they mishear. */
static double fill_chances(double *chances, const double *distances, const double *shares,
                           size_t phones, double sharpness) {
  double misheard = 0;
  for (size_t spoken = 0; spoken < phones; spoken++) {
    double *row = chances + spoken * phones;
    double total = 0;
    for (size_t heard = 0; heard < phones; heard++) {
      row[heard] = exp(-sharpness * distances[spoken * phones + heard]);
      total += row[heard];
    }
    for (size_t heard = 0; heard < phones; heard++) row[heard] /= total;
    misheard += shares[spoken] * (1 - row[spoken]);
  }
  return misheard;
}

double *mishearing_of_run(const Run *run, const Vocabulary *vocabulary, const Features *features,
                          double rate) {
  const int phones = vocabulary->phone_count, sounds = vocabulary->starts[vocabulary->word_count];
  g_autofree double *shares = g_new0(double, phones);
  g_autofree double *distances = g_new0(double, (size_t)phones *phones);
  for (int at = 0; at < sounds; at++) shares[vocabulary->sounds[at]] += 1.0 / sounds;
  for (int spoken = 0; spoken < phones; spoken++)
    for (int heard = 0; heard < phones; heard++)
      distances[(size_t)spoken * phones + heard] = features_distance(features, spoken, heard);
  double *chances = g_new0(double, (size_t)phones *phones);
  double low = 0, high = SHARPEST;
  for (int i = 0; i < BISECTIONS; i++) {
    const double middle = (low + high) / 2;
    if (fill_chances(chances, distances, shares, phones, middle) >= rate)
      low = middle;
    else
      high = middle;
  }
  replace_rows(chances, confusions_get(run, IN_TRAINING), phones);
  return chances;
}

double *mishearing_totals(const double *chances, int phones) {
  const size_t count = (size_t)phones * phones;
  double *totals = g_new(double, count);
  for (size_t at = 0; at < count; at++)
    totals[at] = chances[at] + (at % phones ? totals[at - 1] : 0);
  return totals;
}

double *mishearing_in_test(const double *trained, const double *given, int phones) {
  double *chances = g_memdup2(trained, (size_t)phones * phones * sizeof(double));
  replace_rows(chances, given, phones);
  return chances;
}
