#include "stats/regression.h"

#include <math.h>

/* Variation below this share of the values' size is rounding. */
static const double FLAT = 1e-12;

Complete complete_cases(const double *const *series, int count, const double *const *more,
                        int more_count, int items) {
  const int total = count + more_count;
  Complete self = {.stride = items, .values = g_new0(double, (size_t)total *items + 1)};
  for (int i = 0; i < items; i++) {
    bool complete = true;
    for (int s = 0; s < total; s++) {
      const double value = s < count ? series[s][i] : more[s - count][i];
      complete_series(&self, s)[self.n] = value;
      complete &= isfinite(value) != 0;
    }
    self.n += complete;
  }
  return self;
}

double dot_product(const double *x, const double *y, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

static void centre(double *x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  const double mean = sum / n;
  for (int i = 0; i < n; i++) x[i] -= mean;
}

static void remove_direction(double *x, const double *direction, int n) {
  double along = 0, square = 0;
  for (int i = 0; i < n; i++) {
    along += x[i] * direction[i];
    square += direction[i] * direction[i];
  }
  const double slope = square > 0 ? along / square : 0;
  for (int i = 0; i < n; i++) x[i] -= slope * direction[i];
}

int regress_out(const Complete *self, int first, int end, int predictors) {
  const int n = self->n;
  int rank = 0;
  for (int s = first; s < end; s++) {
    double *x = complete_series(self, s);
    const double size = dot_product(x, x, n);
    centre(x, n);
    for (int p = 0; p < MIN(s, predictors); p++) remove_direction(x, complete_series(self, p), n);
    if (dot_product(x, x, n) <= FLAT * FLAT * size)
      memset(x, 0, n * sizeof *x);
    else
      rank += s < predictors;
  }
  return rank;
}

double *regression_residuals(const double *y, const double *const *predictors, int predictor_count,
                             int items) {
  g_auto(Complete) cases = complete_cases(predictors, predictor_count, &y, 1, items);
  regress_out(&cases, 0, predictor_count + 1, predictor_count);
  const double *next = complete_series(&cases, predictor_count);
  double *residuals = g_new(double, items + 1);
  for (int i = 0; i < items; i++) {
    bool complete = isfinite(y[i]);
    for (int p = 0; p < predictor_count; p++) complete &= isfinite(predictors[p][i]) != 0;
    residuals[i] = complete ? *next++ : NAN;
  }
  return residuals;
}
