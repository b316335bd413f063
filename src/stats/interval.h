/* 95% intervals from Student's t. What cannot be computed is NaN. */
#pragma once

#include <math.h>

#include "stats/correlation.h"

typedef struct {
  double value, low, high;
} Interval;
#define NO_INTERVAL ((Interval){NAN, NAN, NAN})

/* For an amount that cannot be below 0, nor above `most`. */
static inline Interval interval_within(Interval amount, double most) {
  return (Interval){amount.value, CLAMP(amount.low, 0, most), CLAMP(amount.high, 0, most)};
}

Interval interval_of_mean(Spread spread);
/* The mean of all values in runs x per_run, with the run as the unit. `runs_used` have a value. */
Interval interval_over_runs(const double *values, int runs, size_t per_run, int *runs_used);
/* `without` has the estimate with each unit left out in turn. */
Interval jackknife(double value, const double *without, int units);
/* The same for a correlation: symmetric in Fisher's z, where the estimate is nearer normal. */
Interval jackknife_correlation(double r, const double *without, int units);
