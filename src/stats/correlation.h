/* Correlations and their tests. NaN marks a missing value, and each function uses the items that
   all of its arguments have. What cannot be computed is NaN. */
#pragma once

#include "base/error.h"
#include "stats/regression.h"
#include "stats/vector/pair_sums.h"

typedef struct {
  double r, p, low, high; /* two-sided p, and a 95% interval */
  int n;
} Correlation;

/* The interval is Fisher's, and p comes from Student's t. */
Correlation pearson(const double *x, const double *y, int count);
/* Ties share their mean rank. The interval uses the variance 1.06 / (n - 3) of Fieller et al. */
Correlation spearman(const double *x, const double *y, int count);
/* Of x and y, after both are regressed on the `controls`. */
Correlation partial_correlation(const double *x, const double *y, const double *const *controls,
                                int control_count, int count);
/* Replaces the values that are there with their ranks, from 1. */
void rank_values(double *values, int count);

typedef struct {
  double r_second, t, p;
} Comparison;

/* Williams' test, two-sided, of whether y correlates equally with `first` and with `second`. */
Comparison compare_correlations(const double *y, const double *first, const double *second,
                                int count);
/* Holm's correction of the p values that are there, in place. */
void holm_correct(double *p, int count);

/* Of the values that are there, `stride` apart. */
typedef struct {
  double mean, deviation;
  int n;
} Spread;
Spread spread_of(const double *values, int count, size_t stride);
double *spread_means(const Spread *spreads, int count);
