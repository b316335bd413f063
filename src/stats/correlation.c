#include "stats/correlation.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <math.h>

/* Variation below this share of the values' size is rounding. */
static const double FLAT = 1e-12;

/* Copies of the series, one after another, cut to the items that all have. */
static double *complete_items(const double *const *series, int series_count, int count, int *n) {
  double *kept = g_malloc0_n((size_t)series_count * count + 1, sizeof *kept);
  *n = 0;
  for (int i = 0; i < count; i++) {
    bool complete = true;
    for (int s = 0; s < series_count; s++) {
      kept[(size_t)s * count + *n] = series[s][i];
      complete &= isfinite(series[s][i]) != 0;
    }
    *n += complete;
  }
  return kept;
}

static double sum_of(const double *x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

static double dot(const double *x, const double *y, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

/* Gram-Schmidt on n items of each series: centres them, and removes the first `predictors` from
   those that follow. A series with nothing left becomes zero. Returns the predictors' rank. */
static int project_out(double *series, int series_count, int predictors, int count, int n) {
  int rank = 0;
  for (int s = 0; s < series_count; s++) {
    double *x = series + (size_t)s * count;
    const double size = dot(x, x, n), mean = sum_of(x, n) / n;
    for (int i = 0; i < n; i++) x[i] -= mean;
    for (int p = 0; p < MIN(s, predictors); p++) {
      const double *basis = series + (size_t)p * count, length = dot(basis, basis, n);
      const double slope = length > 0 ? dot(x, basis, n) / length : 0;
      for (int i = 0; i < n; i++) x[i] -= slope * basis[i];
    }
    if (dot(x, x, n) <= FLAT * FLAT * size)
      memset(x, 0, n * sizeof *x);
    else
      rank += s < predictors;
  }
  return rank;
}

static double cosine(const double *x, const double *y, int n) {
  const double r = dot(x, y, n) / sqrt(dot(x, x, n) * dot(y, y, n));
  return isnan(r) ? NAN : CLAMP(r, -1, 1);
}

static double two_sided(double t, double degrees) {
  if (isnan(t) || degrees < 1) return NAN;
  return isinf(t) ? 0 : 2 * gsl_cdf_tdist_Q(fabs(t), degrees);
}

static Correlation tested(double r, int n, int controls, double variance_factor) {
  const double degrees = n - 2 - controls;
  if (degrees < 1 || isnan(r)) return (Correlation){NAN, NAN, NAN, NAN, n};
  Correlation result = {r, two_sided(r * sqrt(degrees / (1 - r * r)), degrees), NAN, NAN, n};
  if (degrees < 2) return result;
  const double reach = gsl_cdf_ugaussian_Qinv(0.025) * sqrt(variance_factor / (degrees - 1));
  result.low = tanh(atanh(r) - reach);
  result.high = tanh(atanh(r) + reach);
  return result;
}

/* The predictors, then one or two more series, complete and with the predictors removed. */
static double *after_regression(const double *const *predictors, int predictor_count,
                                const double *x, const double *y, int count, int *n, int *rank) {
  g_autofree const double **series = g_new(const double *, predictor_count + 2);
  for (int p = 0; p < predictor_count; p++) series[p] = predictors[p];
  series[predictor_count] = x;
  series[predictor_count + 1] = y;
  double *kept = complete_items(series, predictor_count + 2, count, n);
  *rank = project_out(kept, predictor_count + 2, predictor_count, count, *n);
  return kept;
}

Correlation partial_correlation(const double *x, const double *y, const double *const *controls,
                                int control_count, int count) {
  int n = 0, rank = 0;
  g_autofree double *kept = after_regression(controls, control_count, x, y, count, &n, &rank);
  const double *left = kept + (size_t)control_count * count;
  return tested(cosine(left, left + count, n), n, rank, 1);
}

Correlation pearson(const double *x, const double *y, int count) {
  return partial_correlation(x, y, NULL, 0, count);
}

/* The positions of the values from least to greatest, of which `present` are not NaN. */
static size_t *sorted_positions(double *values, int count, int *present) {
  size_t *order = g_new(size_t, count + 1);
  *present = 0;
  for (int i = 0; i < count; i++) {
    *present += !isnan(values[i]);
    if (isnan(values[i])) values[i] = INFINITY;
  }
  gsl_sort_index(order, values, 1, count);
  for (int i = *present; i < count; i++) values[order[i]] = NAN;
  return order;
}

void rank_values(double *values, int count) {
  int n = 0;
  g_autofree size_t *order = sorted_positions(values, count, &n);
  for (int first = 0, end = 0; first < n; first = end) {
    while (end < n && values[order[end]] == values[order[first]]) end++;
    for (int i = first; i < end; i++) values[order[i]] = (first + end + 1) / 2.0;
  }
}

Correlation spearman(const double *x, const double *y, int count) {
  int n = 0;
  g_autofree double *kept = complete_items((const double *[]){x, y}, 2, count, &n);
  rank_values(kept, n);
  rank_values(kept + count, n);
  return tested(pearson(kept, kept + count, n).r, n, 0, 1.06);
}

double *regression_residuals(const double *y, const double *const *predictors, int predictor_count,
                             int count) {
  int n = 0, rank = 0;
  g_autofree double *kept = after_regression(predictors, predictor_count, y, y, count, &n, &rank);
  double *residuals = g_new(double, count);
  for (int i = 0, next = 0; i < count; i++) {
    bool complete = isfinite(y[i]);
    for (int p = 0; p < predictor_count; p++) complete &= isfinite(predictors[p][i]) != 0;
    residuals[i] = complete ? kept[(size_t)predictor_count * count + next++] : NAN;
  }
  return residuals;
}

Comparison compare_correlations(const double *y, const double *first, const double *second,
                                int count) {
  int n = 0;
  g_autofree double *kept = complete_items((const double *[]){y, first, second}, 3, count, &n);
  const double *a = kept + count, *b = a + count;
  const double r1 = pearson(kept, a, n).r, r2 = pearson(kept, b, n).r, r12 = pearson(a, b, n).r;
  if (n < 4) return (Comparison){r1, r2, NAN, NAN};
  /* Steiger (1980), equation 7. */
  const double determinant = 1 - r1 * r1 - r2 * r2 - r12 * r12 + 2 * r1 * r2 * r12;
  const double t =
      (r1 - r2) *
      sqrt((n - 1) * (1 + r12) /
           (2.0 * (n - 1) / (n - 3) * determinant + pow((r1 + r2) / 2, 2) * pow(1 - r12, 3)));
  return (Comparison){r1, r2, t, two_sided(t, n - 3)};
}

void holm_correct(double *p, int count) {
  int tests = 0;
  g_autofree size_t *order = sorted_positions(p, count, &tests);
  double highest = 0;
  for (int i = 0; i < tests; i++) {
    highest = fmax(highest, fmin(1, p[order[i]] * (tests - i)));
    p[order[i]] = highest;
  }
}

Spread spread_of(const double *values, int count, size_t stride) {
  double sum = 0, squares = 0;
  int n = 0;
  for (int i = 0; i < count; i++) {
    if (isnan(values[i * stride])) continue;
    sum += values[i * stride];
    n++;
  }
  const double mean = n ? sum / n : NAN;
  for (int i = 0; i < count; i++)
    if (!isnan(values[i * stride])) squares += pow(values[i * stride] - mean, 2);
  return (Spread){mean, n > 1 ? sqrt(squares / (n - 1)) : NAN, n};
}

double *spread_means(const Spread *spreads, int count) {
  double *means = g_new(double, count + 1);
  for (int i = 0; i < count; i++) means[i] = spreads[i].mean;
  return means;
}
