/* Least squares by Gram and Schmidt's method, on the items that every series has. */
#pragma once

#include "base/error.h"

/* Copies of several series, cut to the `n` items on which none is missing. */
typedef struct {
  int n;
  size_t stride;
  double *values;
} Complete;

/* The `count` series, and then the `more_count` further ones. Each has `items` values. */
Complete complete_cases(const double *const *series, int count, const double *const *more,
                        int more_count, int items);
static inline void complete_clear(Complete *self) { g_clear_pointer(&self->values, g_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Complete, complete_clear)
static inline double *complete_series(const Complete *self, int series) {
  return self->values + series * self->stride;
}

/* Centres the series from `first` up to `end`, and leaves of each what the earlier ones among the
   first `predictors` do not explain. One with nothing left becomes zero. Returns how many of those
   in the range are predictors with something left. */
int regress_out(const Complete *self, int first, int end, int predictors);

double dot_product(const double *x, const double *y, int n);
/* y less its least-squares fit on an intercept and the predictors; NaN where any is missing. */
double *regression_residuals(const double *y, const double *const *predictors, int predictor_count,
                             int items);
