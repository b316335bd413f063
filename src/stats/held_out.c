#include "stats/held_out.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/random.h"
#include "stats/regression.h"

enum { DEALS = 200, DRAW_DEALS = 0 };
static const double NORMAL_95 = 1.959963984540054;

/* The series are the baseline, the added predictors and y. The baseline has been fitted. */
typedef struct {
  Complete cases;
  int first_added, y;
  double *added, *residuals;    /* the predictors as they were, and y after the baseline */
  double *leverages, *errors;   /* of the baseline */
  double variance, baseline_r2; /* of y */
  int baseline_rank;
} Regression;

static void regression_clear(Regression *self) {
  complete_clear(&self->cases);
  g_free(self->added);
  g_free(self->residuals);
  g_free(self->leverages);
  g_free(self->errors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Regression, regression_clear)

static void add_leverages(const Complete *cases, int first, int end, double *leverages) {
  for (int s = first; s < end; s++) {
    const double *x = complete_series(cases, s);
    const double square = dot_product(x, x, cases->n);
    for (int i = 0; square > 0 && i < cases->n; i++) leverages[i] += x[i] * x[i] / square;
  }
}

/* An item that alone settles some weight cannot be predicted from the others. */
static double held_out_error(double residual, double leverage) {
  const double error = residual / (1 - leverage);
  return leverage > 1 - 1e-9 ? NAN : error * error;
}

static Regression fit_baseline(const Nested *fit) {
  g_autofree const double **rest = g_new(const double *, fit->added_count + 1);
  for (int a = 0; a < fit->added_count; a++) rest[a] = fit->added[a];
  rest[fit->added_count] = fit->y;
  const Complete cases =
      complete_cases(fit->baseline, fit->baseline_count, rest, fit->added_count + 1, fit->items);
  const int n = cases.n, first = fit->baseline_count;
  Regression self = {.cases = cases, .first_added = first, .y = first + fit->added_count};
  const double *y = complete_series(&cases, self.y);
  regress_out(&cases, self.y, self.y + 1, 0);
  self.variance = dot_product(y, y, n) / n;
  self.baseline_rank = regress_out(&cases, 0, first, first);
  regress_out(&cases, self.y, self.y + 1, first);
  self.baseline_r2 = 1 - dot_product(y, y, n) / n / self.variance;
  self.added =
      g_memdup2(complete_series(&cases, first), fit->added_count * cases.stride * sizeof *y);
  self.residuals = g_memdup2(y, n * sizeof *y);
  self.leverages = g_new(double, n + 1);
  self.errors = g_new(double, n + 1);
  for (int i = 0; i < n; i++) self.leverages[i] = 1.0 / n;
  add_leverages(&cases, 0, first, self.leverages);
  for (int i = 0; i < n; i++) self.errors[i] = held_out_error(y[i], self.leverages[i]);
  return self;
}

/* Item i gets the added predictors of item order[i]; with NULL, its own. */
static Gain add_predictors(const Regression *self, const int *order) {
  const Complete *cases = &self->cases;
  const int n = cases->n;
  for (int s = self->first_added; s < self->y; s++) {
    const double *values = self->added + (s - self->first_added) * cases->stride;
    for (int i = 0; i < n; i++) complete_series(cases, s)[i] = values[order ? order[i] : i];
  }
  double *y = complete_series(cases, self->y);
  for (int i = 0; i < n; i++) y[i] = self->residuals[i];
  const double before = dot_product(y, y, n);
  const int rank = regress_out(cases, self->first_added, self->y + 1, self->y);
  g_autofree double *leverages = g_memdup2(self->leverages, (n + 1) * sizeof(double));
  add_leverages(cases, self->first_added, self->y, leverages);
  double error = 0, saved = 0, predicted = 0;
  for (int i = 0; i < n; i++) {
    const double own = held_out_error(y[i], leverages[i]);
    if (isnan(own)) continue;
    error += own;
    saved += self->errors[i] - own;
    predicted++;
  }
  const double explained = 1 - dot_product(y, y, n) / before;
  return (Gain){.n = n,
                .held_out_r2 = 1 - error / predicted / self->variance,
                .gain = (rank ? saved : 0) / predicted / self->variance,
                .baseline_r2 = self->baseline_r2,
                .partial_r = sqrt(MAX(0, explained)),
                .baseline_rank = self->baseline_rank,
                .added_rank = rank};
}

Gain held_out_gain(const Nested *fit) {
  g_auto(Regression) regression = fit_baseline(fit);
  return add_predictors(&regression, NULL);
}

/* Fisher's z of a multiple correlation, less what the predictors beyond the first add by chance. */
static double signal_in(double r, int predictors, double degrees) {
  const double z = atanh(fmin(r, 1 - 1e-15));
  return sqrt(fmax(0, z * z - (predictors - 1) / degrees));
}

/* An interval from the items' own gains would not do: where the predictors are useless those hardly
   vary, and a quarter of such intervals lie wholly below 0. So this one is the partial
   correlation's, as a share of what the baseline leaves. It reaches as far as the correlation that
   is just significant by Bartlett's test, and allows for the baseline's own uncertainty. */
Interval gain_interval(const Gain *gain, double value, Interval other) {
  const int added = gain->added_rank;
  const double degrees = gain->n - 2 - gain->baseline_rank - added;
  if (degrees < 1 || isnan(value) || isnan(gain->partial_r)) return (Interval){value, NAN, NAN};
  if (!added) return (Interval){value, fmin(value, 0), 0};
  const double critical = gsl_cdf_chisq_Qinv(0.05, added) / (degrees + added / 2.0);
  const double widening = fmax(1, (other.high - other.value) * sqrt(degrees) / NORMAL_95);
  const double reach = widening * signal_in(sqrt(-expm1(-critical)), added, degrees);
  const double signal = signal_in(gain->partial_r, added, degrees);
  const double left = 1 - gain->baseline_r2;
  const double middle = left * pow(tanh(signal), 2);
  double low = left * pow(tanh(fmax(0, signal - reach)), 2);
  double high = left * pow(tanh(signal + reach), 2);
  const double doubt =
      2 * NORMAL_95 * sqrt(fmax(0, gain->baseline_r2) / gain->n); /* of log(left) */
  if (low > 0) low = middle / exp(hypot(log(middle / low), doubt));
  if (middle > 0) high = middle * exp(hypot(log(high / middle), doubt));
  return (Interval){value, fmin(value, low), fmax(value, fmin(1, high))};
}

Interval gain_by_chance(const Nested *fit) {
  g_auto(Regression) regression = fit_baseline(fit);
  Random random = random_stream((RunKey){0}, DRAW_DEALS, 0);
  double gains[DEALS];
  for (int deal = 0; deal < DEALS; deal++) {
    g_autofree int *order = random_permutation(&random, regression.cases.n);
    gains[deal] = add_predictors(&regression, order).gain;
    if (!isfinite(gains[deal])) return NO_INTERVAL;
  }
  gsl_sort(gains, 1, DEALS);
  return (Interval){spread_of(gains, DEALS, 1).mean,
                    gsl_stats_quantile_from_sorted_data(gains, 1, DEALS, 0.025),
                    gsl_stats_quantile_from_sorted_data(gains, 1, DEALS, 0.975)};
}
