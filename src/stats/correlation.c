#include "stats/correlation.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <math.h>

static double cosine(const double *x, const double *y, int n) {
  const double r = dot_product(x, y, n) / sqrt(dot_product(x, x, n) * dot_product(y, y, n));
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

Correlation partial_correlation(const double *x, const double *y, const double *const *controls,
                                int control_count, int count) {
  g_auto(Complete) cases =
      complete_cases(controls, control_count, (const double *[]){x, y}, 2, count);
  const int rank = regress_out(&cases, 0, control_count + 2, control_count);
  const double r = cosine(complete_series(&cases, control_count),
                          complete_series(&cases, control_count + 1), cases.n);
  return tested(r, cases.n, rank, 1);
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
  g_auto(Complete) cases = complete_cases((const double *[]){x, y}, 2, NULL, 0, count);
  double *x_ranks = complete_series(&cases, 0), *y_ranks = complete_series(&cases, 1);
  rank_values(x_ranks, cases.n);
  rank_values(y_ranks, cases.n);
  return tested(pearson(x_ranks, y_ranks, cases.n).r, cases.n, 0, 1.06);
}

Comparison compare_correlations(const double *y, const double *first, const double *second,
                                int count) {
  g_auto(Complete) cases = complete_cases((const double *[]){y, first, second}, 3, NULL, 0, count);
  const int n = cases.n;
  const double *kept = cases.values, *a = complete_series(&cases, 1),
               *b = complete_series(&cases, 2);
  const double r1 = pearson(kept, a, n).r, r2 = pearson(kept, b, n).r, r12 = pearson(a, b, n).r;
  if (n < 4) return (Comparison){r2, NAN, NAN};
  /* Steiger (1980), equation 7. */
  const double determinant = 1 - r1 * r1 - r2 * r2 - r12 * r12 + 2 * r1 * r2 * r12;
  const double t =
      (r1 - r2) *
      sqrt((n - 1) * (1 + r12) /
           (2.0 * (n - 1) / (n - 3) * determinant + pow((r1 + r2) / 2, 2) * pow(1 - r12, 3)));
  return (Comparison){r2, t, two_sided(t, n - 3)};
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
