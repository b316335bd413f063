#include "stats/interval.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

static Interval around(double value, double error, int units) {
  const double reach = units > 1 ? gsl_cdf_tdist_Qinv(0.025, units - 1) * error : NAN;
  return (Interval){value, value - reach, value + reach};
}

Interval interval_of_mean(Spread spread) {
  return around(spread.mean, spread.deviation / sqrt(spread.n), spread.n);
}

/* The error is that of a ratio of two sums over runs. If no run lacks a value that another has, it
   is the standard error of the runs' means. */
Interval interval_over_runs(const double *values, int runs, size_t per_run, int *runs_used) {
  double sum = 0, count = 0, squares = 0;
  g_autofree Spread *own = g_new0(Spread, runs + 1);
  int used = 0;
  for (int run = 0; run < runs; run++) {
    own[used] = spread_of(values + run * per_run, (int)per_run, 1);
    if (!own[used].n) continue;
    sum += own[used].mean * own[used].n;
    count += own[used].n;
    used++;
  }
  const double mean = used ? sum / count : NAN;
  for (int run = 0; run < used; run++) squares += pow((own[run].mean - mean) * own[run].n, 2);
  *runs_used = used;
  return around(mean, sqrt(squares * used / (used - 1.0)) / count, used);
}

static double jackknife_error(const double *without, int units) {
  const Spread spread = spread_of(without, units, 1);
  return units < 3 || spread.n < units ? NAN : spread.deviation * (units - 1) / sqrt(units);
}

Interval jackknife(double value, const double *without, int units) {
  return around(value, jackknife_error(without, units), units);
}

Interval jackknife_correlation(double r, const double *without, int units) {
  const double error = jackknife_error(without, units), slope = 1 - r * r;
  if (isnan(error)) return (Interval){r, NAN, NAN};
  const Interval z = around(atanh(r), slope > 1e-12 ? error / slope : 0, units);
  return (Interval){r, tanh(z.low), tanh(z.high)};
}
