/* The internal correlation against every pair done singly, and the coverage of its interval. */
#include "check.h"
#include "stats/correlation.h"
#include "stats/internal.h"

enum { ITEMS = 26 };

static double gaussian(Random *random) {
  const double radius = sqrt(-2 * log(1 - random_uniform(random)));
  return radius * cos(2 * G_PI * random_uniform(random));
}

static double *synthetic_runs(Random *random, int runs, double signal, double missing) {
  double *times = g_new(double, runs *ITEMS);
  for (int i = 0; i < runs * ITEMS; i++) {
    times[i] = 500 + signal * sin(i % ITEMS) + gaussian(random);
    if (random_uniform(random) < missing * (i % ITEMS < 3 ? 4 : 0.2)) times[i] = NAN;
  }
  return times;
}

TEST(grouped_and_direct_pairs_agree_with_single_ones) {
  for (int trial = 0; trial < 8; trial++) {
    Random random = seeded(trial);
    const int runs = trial ? 40 * trial : 5;
    g_autofree double *times = synthetic_runs(&random, runs, 1, 0.02 * trial);
    for (int i = 0; i < ITEMS; i++)
      times[i] = 0.1, times[ITEMS + i] = i ? 7.3 : 9,
      times[2 * ITEMS + i] = i < 2 ? (double)i : NAN;
    double sum = 0, pairs = 0;
    for (int a = 0; a < runs; a++)
      for (int b = 0; b < a; b++) {
        const double r = pearson(times + a * ITEMS, times + b * ITEMS, ITEMS).r;
        if (!isnan(r)) sum += r, pairs++;
      }
    const Internal internal = internal_correlation(times, runs, ITEMS);
    assert_near(internal.pairs, pairs, 0);
    assert_near(internal.r, sum / pairs, 1e-10);
  }
}

TEST(the_interval_covers_about_95_percent) {
  enum { STUDIES = 500, RUNS = 30 };
  const double signals[] = {0.5, 1.4, 6};
  for (size_t s = 0; s < G_N_ELEMENTS(signals); s++) {
    Random random = seeded(s);
    Internal estimates[STUDIES];
    double truth = 0, covered = 0; /* the estimate is unbiased, so its mean is the truth */
    for (int i = 0; i < STUDIES; i++) {
      g_autofree double *times = synthetic_runs(&random, RUNS, signals[s], 0.05);
      estimates[i] = internal_correlation(times, RUNS, ITEMS);
      truth += estimates[i].r / STUDIES;
    }
    for (int i = 0; i < STUDIES; i++)
      covered += estimates[i].low <= truth && truth <= estimates[i].high;
    print_message("r = %.2f: coverage %.3f\n", truth, covered / STUDIES);
    assert_near(covered / STUDIES, 0.95, 0.03);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(grouped_and_direct_pairs_agree_with_single_ones),
      cmocka_unit_test(the_interval_covers_about_95_percent)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
