/* The statistics over runs and items, against plain references and on synthetic data. */
#include "check.h"
#include "stats/correlation.h"
#include "stats/cross_validation.h"
#include "stats/internal.h"
#include "stats/pair_fit.h"
#include "stats/reliability.h"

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
    const int runs = trial ? 800 / trial : 5;
    g_autofree double *times = synthetic_runs(&random, runs, 1, 0.01 * trial * trial);
    for (int i = 0; i < ITEMS; i++) {
      times[i] = 0.1;
      times[ITEMS + i] = i ? 7.3 : 9;
      times[2 * ITEMS + i] = i < 2 ? (double)i : NAN;
    }
    double sum = 0, pairs = 0;
    for (int a = 0; a < runs; a++)
      for (int b = 0; b < a; b++) {
        const double r = pearson(times + a * ITEMS, times + b * ITEMS, ITEMS).r;
        if (isnan(r)) continue;
        sum += r;
        pairs++;
      }
    const Internal internal = internal_correlation(times, runs, ITEMS);
    assert_near(internal.pairs, pairs, 0);
    assert_near(internal.r, sum / pairs, 1e-10);
    for (int set = 0; next_kernels(&set);)
      assert_near(internal_correlation(times, runs, ITEMS).r, internal.r, 0);
  }
}

TEST(long_runs_of_different_lengths_agree_with_single_pairs) {
  enum { RUNS = 40, WORDS = 3000 };
  Random random = seeded(0);
  g_autofree double *times = g_new(double, RUNS *WORDS);
  for (int run = 0; run < RUNS; run++)
    for (int i = 0; i < WORDS; i++)
      times[run * WORDS + i] = random_below(&random, RUNS) > run ? NAN : sin(i) + gaussian(&random);
  double sum = 0, pairs = 0;
  for (int a = 0; a < RUNS; a++)
    for (int b = 0; b < a; b++) {
      const double r = pearson(times + a * WORDS, times + b * WORDS, WORDS).r;
      sum += isnan(r) ? 0 : r;
      pairs += !isnan(r);
    }
  for (int set = 0; next_kernels(&set);)
    assert_near(internal_correlation(times, RUNS, WORDS).r, sum / pairs, 1e-10);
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

/* With log-normal noise, so that a few values decide a mean, and with runs of different speeds. */
static RunValues *skewed_runs(Random *random, int runs, double skew, double missing) {
  RunValues *values = run_values_create();
  for (int run = 0; run < runs; run++) {
    double times[ITEMS];
    const double slowness = 2 * gaussian(random);
    for (int i = 0; i < ITEMS; i++) {
      times[i] = slowness + sin(i) + exp(skew * gaussian(random));
      if (random_uniform(random) < missing) times[i] = NAN;
    }
    run_values_add(values, (RunEntries){ITEMS, NULL, times});
  }
  return values;
}

static double *means_of(const RunValues *values) {
  g_autofree Spread *spreads = run_values_spreads(values, ITEMS);
  return spread_means(spreads, ITEMS);
}

TEST(reliability_is_the_agreement_of_independent_means) {
  enum { STUDIES = 200, RUNS = 20 };
  const double cases[][2] = {{0.5, 0}, {1, 0}, {1.5, 0}, {1, 0.3}, {0.5, 0.7}, {0.5, 0.9}};
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    Random random = seeded(c);
    double claimed = 0, found = 0;
    for (int i = 0; i < STUDIES; i++) {
      g_autoptr(RunValues) one = skewed_runs(&random, RUNS, cases[c][0], cases[c][1]);
      g_autoptr(RunValues) other = skewed_runs(&random, RUNS, cases[c][0], cases[c][1]);
      g_autofree double *first = means_of(one);
      g_autofree double *second = means_of(other);
      claimed += reliability_of_means(one).reliability / STUDIES;
      found += pearson(first, second, ITEMS).r / STUDIES;
    }
    print_message("reliability %.3f, agreement %.3f\n", claimed, found);
    assert_near(claimed, found, 0.08);
  }
}

/* Symmetric. Pairs that share an item share that item's effect. */
static double *random_matrix(Random *random, const double *base) {
  double *matrix = g_new0(double, ITEMS *ITEMS), effects[ITEMS];
  for (int a = 0; a < ITEMS; a++) {
    effects[a] = 0.7 * gaussian(random);
    for (int b = 0; b < a; b++) {
      const int at = a * ITEMS + b;
      matrix[at] = effects[a] + effects[b] + gaussian(random) + (base ? base[at] : 0);
      matrix[b * ITEMS + a] = matrix[at];
    }
  }
  return matrix;
}

TEST(the_interval_over_pairs_allows_for_shared_items) {
  enum { STUDIES = 500 };
  Random random = seeded(0);
  double covered = 0;
  for (int i = 0; i < STUDIES; i++) {
    g_autofree double *x = random_matrix(&random, NULL);
    g_autofree double *y = random_matrix(&random, x);
    const Interval r = pair_fit(x, y, NULL, ITEMS).r;
    covered += r.low <= sqrt(0.5) && sqrt(0.5) <= r.high;
  }
  print_message("coverage %.3f\n", covered / STUDIES);
  assert_near(covered / STUDIES, 0.96, 0.03);
}

/* The last candidate is related to the people's values if `planted`. */
static Validation best_of_200(Random *random, bool of_pairs, bool planted) {
  enum { SETTINGS = 200 };
  g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
  Candidate candidates[SETTINGS];
  for (int c = -1; c < SETTINGS; c++) {
    double *values = of_pairs ? random_matrix(random, NULL) : synthetic_runs(random, 1, 0, 0);
    g_ptr_array_add(owned, values);
    if (c >= 0) candidates[c] = (Candidate){values, owned->pdata[0]};
    for (int i = 0; planted && c == SETTINGS - 1 && i < (of_pairs ? ITEMS : 1) * ITEMS; i++)
      values[i] += 4 * candidates[c].human[i];
  }
  Validation result;
  assert_ok(cross_validate(&(Contest){candidates, SETTINGS, ITEMS, of_pairs}, 5, &result));
  return result;
}

TEST(without_signal_the_best_of_200_settings_averages_zero) {
  for (int of_pairs = 0; of_pairs < 2; of_pairs++) {
    enum { MOST_STUDIES = 200 };
    const int studies = of_pairs ? 40 : MOST_STUDIES;
    Random random = seeded(of_pairs);
    double held_out[MOST_STUDIES], inflated = 0, covered = 0;
    for (int i = 0; i < studies; i++) {
      const Validation result = best_of_200(&random, of_pairs, false);
      held_out[i] = result.held_out.value;
      inflated += result.best_r / studies;
      covered += result.held_out.low <= 0 && 0 <= result.held_out.high;
    }
    const Spread spread = spread_of(held_out, studies, 1);
    const double error = spread.deviation / sqrt(studies);
    print_message("best %.3f, held out %.3f (error %.3f), coverage %.2f\n", inflated, spread.mean,
                  error, covered / studies);
    assert_true(inflated > 0.25);
    assert_near(spread.mean, 0, 3 * error);
    assert_true(covered / studies > 0.9);
    const Validation found = best_of_200(&random, of_pairs, true);
    assert_int_equal(found.best, 199);
    assert_near(found.held_out.value, found.best_r, 0.02);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(grouped_and_direct_pairs_agree_with_single_ones),
      cmocka_unit_test(long_runs_of_different_lengths_agree_with_single_pairs),
      cmocka_unit_test(the_interval_covers_about_95_percent),
      cmocka_unit_test(reliability_is_the_agreement_of_independent_means),
      cmocka_unit_test(the_interval_over_pairs_allows_for_shared_items),
      cmocka_unit_test(without_signal_the_best_of_200_settings_averages_zero)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
