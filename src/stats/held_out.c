#include "stats/held_out.h"

#include <math.h>

/* A predictor with less than this share of its square left is a sum of the earlier ones. */
static const double DEPENDENT = 1e-12;

static double dot(const double *one, const double *other, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += one[i] * other[i];
  return sum;
}

static void remove_direction(double *values, const double *direction, int count) {
  const double along = dot(values, direction, count);
  for (int i = 0; i < count; i++) values[i] -= along * direction[i];
}

/* An item's held-out residual is its residual over 1 less its leverage. Gram and Schmidt give both.
 */
double *held_out_errors(const double *y, const double *const *predictors, int predictor_count,
                        int count) {
  g_autofree double *basis = g_new0(double, (size_t)(predictor_count + 1) * count + 1);
  g_autofree double *leverages = g_new0(double, count + 1);
  double *errors = g_new0(double, count + 1);
  for (int i = 0; i < count; i++) errors[i] = isnan(y[i]) ? 0 : y[i];
  for (int p = 0, rank = 0; p <= predictor_count; p++) {
    double *direction = basis + (size_t)rank * count;
    for (int i = 0; i < count; i++) direction[i] = isnan(y[i]) ? 0 : p ? predictors[p - 1][i] : 1;
    const double before = dot(direction, direction, count);
    for (int b = 0; b < rank; b++) remove_direction(direction, basis + (size_t)b * count, count);
    const double square = dot(direction, direction, count);
    if (square <= DEPENDENT * before) continue;
    for (int i = 0; i < count; i++) {
      direction[i] /= sqrt(square);
      leverages[i] += direction[i] * direction[i];
    }
    remove_direction(errors, direction, count);
    rank++;
  }
  for (int i = 0; i < count; i++)
    errors[i] =
        isnan(y[i]) || leverages[i] > 1 - 1e-9 ? NAN : pow(errors[i] / (1 - leverages[i]), 2);
  return errors;
}

Interval held_out_gain(const double *y, const double *errors, const double *others, int count) {
  const Spread spread = spread_of(y, count, 1);
  const double variance = spread.deviation * spread.deviation * (spread.n - 1) / spread.n;
  g_autofree double *gains = g_new0(double, count + 1);
  for (int i = 0; i < count; i++)
    gains[i] = ((others ? others[i] : pow(y[i] - spread.mean, 2)) - errors[i]) / variance;
  return interval_of_mean(spread_of(gains, count, 1));
}
