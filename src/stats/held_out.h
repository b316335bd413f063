/* What further predictors add to a baseline, in a linear regression that predicts each item from
   all the others. Only the items that have every value count. */
#pragma once

#include "stats/interval.h"

typedef struct {
  const double *y;
  const double *const *baseline, *const *added;
  int baseline_count, added_count, items;
} Nested;

/* Shares of y's variance. */
typedef struct {
  int n;
  double held_out_r2; /* of all the predictors together */
  double gain;        /* that, less the baseline's */
  /* Of the fit to all the items, from which the interval follows. */
  double baseline_r2;
  double partial_r; /* the multiple correlation with the added predictors, given the baseline */
  int baseline_rank, added_rank;
} Gain;

Gain held_out_gain(const Nested *fit);
/* `value` is its `gain` or, without a baseline, its `held_out_r2`. The interval is for the gain in
   the population of items, and is stretched to hold the value, which pays for the added weights and
   so may be below 0. It lies above 0 just if the added predictors are significant at 5%. It is at
   least as wide as `other`, which may be NaN: an interval of atanh(partial_r) over other units. */
Interval gain_interval(const Gain *gain, double value, Interval other);
/* The mean gain when the added predictors are dealt to the items at random, and the range of 95% of
   such deals. */
Interval gain_by_chance(const Nested *fit);
