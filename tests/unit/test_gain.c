/* The held-out gain and its interval, on seeded synthetic items. */
#include <gsl/gsl_cdf.h>

#include "base/random.h"
#include "check.h"
#include "stats/held_out.h"

enum { MOST_ITEMS = 300, MOST_ADDED = 3, SETS = 1000 };

typedef struct {
  int items, added;
  double baseline_weight, added_weight; /* beside noise with a variance of 1 */
  bool skewed;                          /* that noise */
} Design;

typedef struct {
  double y[MOST_ITEMS], baseline[MOST_ITEMS], added[MOST_ADDED][MOST_ITEMS];
  const double *series[1 + MOST_ADDED];
} Sample;

static double normal(Random *random) { return gsl_cdf_ugaussian_Pinv(random_uniform(random)); }

/* Each added predictor is the baseline's plus a part of its own, and only the first part counts. */
static Nested draw(Design design, Random *random, Sample *sample) {
  for (int i = 0; i < design.items; i++) {
    sample->baseline[i] = normal(random);
    for (int a = 0; a < design.added; a++) sample->added[a][i] = normal(random);
    const double noise = design.skewed ? -log(1 - random_uniform(random)) : normal(random);
    sample->y[i] = design.baseline_weight * sample->baseline[i] +
                   design.added_weight * sample->added[0][i] + noise;
    for (int a = 0; a < design.added; a++) sample->added[a][i] += sample->baseline[i];
  }
  sample->series[0] = sample->baseline;
  for (int a = 0; a < design.added; a++) sample->series[1 + a] = sample->added[a];
  return (Nested){sample->y, sample->series, sample->series + 1, 1, design.added, design.items};
}

static double coverage(Design design) {
  const double signal = pow(design.added_weight, 2);
  const double truth = signal / (signal + pow(design.baseline_weight, 2) + 1);
  Random random = random_stream((RunKey){7, design.items}, 0, design.added);
  int covered = 0;
  for (int set = 0; set < SETS; set++) {
    Sample sample;
    const Nested fit = draw(design, &random, &sample);
    const Gain gain = held_out_gain(&fit);
    const Interval interval = gain_interval(&gain, gain.gain, (Interval){NAN, NAN, NAN});
    assert_true(interval.low <= interval.value && interval.value <= interval.high);
    covered += interval.low <= truth && truth <= interval.high;
  }
  return (double)covered / SETS;
}

TEST(without_signal_the_interval_covers_zero_at_its_rate) {
  const Design designs[] = {{26, 1, 1},  {26, 3, 0},          {300, 1, 1},
                            {300, 3, 1}, {60, 3, 1, 0, true}, {26, 1, 0, 0, true}};
  for (size_t d = 0; d < G_N_ELEMENTS(designs); d++) assert_near(coverage(designs[d]), 0.95, 0.025);
}

TEST(with_signal_the_interval_covers_the_gain) {
  const Design designs[] = {{26, 1, 1, 0.5}, {300, 1, 1, 0.2}, {300, 3, 1, 0.2},
                            {300, 1, 2, 2},  {300, 3, 0, 1},   {60, 3, 1, 1}};
  for (size_t d = 0; d < G_N_ELEMENTS(designs); d++) {
    const double covered = coverage(designs[d]);
    EXPECT(covered > 0.925 && covered < 0.995, "design %zu covers %g", d, covered);
  }
}

TEST(dealing_at_random_takes_the_gain_away) {
  Random random = random_stream((RunKey){0}, 0, 0);
  Sample sample;
  const Nested fit = draw((Design){300, 3, 1, 0.5}, &random, &sample);
  const Interval chance = gain_by_chance(&fit);
  assert_true(chance.low < chance.value && chance.value < 0 && 0 < chance.high);
  assert_true(held_out_gain(&fit).gain > 5 * chance.high);
}

TEST(a_constant_predictor_gains_nothing) {
  Random random = random_stream((RunKey){0}, 0, 0);
  Sample sample;
  const Nested fit = draw((Design){50, 1, 1, 1}, &random, &sample);
  for (int i = 0; i < fit.items; i++) sample.added[0][i] = 0.3;
  const Gain gain = held_out_gain(&fit);
  const Interval interval = gain_interval(&gain, gain.gain, (Interval){NAN, NAN, NAN});
  assert_true(interval.value == 0 && interval.low == 0 && interval.high == 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(without_signal_the_interval_covers_zero_at_its_rate),
      cmocka_unit_test(with_signal_the_interval_covers_the_gain),
      cmocka_unit_test(dealing_at_random_takes_the_gain_away),
      cmocka_unit_test(a_constant_predictor_gains_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
