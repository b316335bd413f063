#include "stats/clustered.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

/* A gain that is a smaller share of its error than this is lost in rounding. */
static const double LEAST_RATIO = 0.005;

typedef struct {
  double mean, error;
  int clusters; /* the fewer of items and participants */
} Estimate;

static double variance_of_total(const Observations *self, Clustering clustering,
                                const double *values, double mean) {
  g_autofree double *sums = g_new0(double, clustering.count);
  for (int i = 0; i < self->count; i++)
    sums[clustering.of[i]] += self->weights[i] * (values[i] - mean);
  double squares = 0;
  for (int c = 0; c < clustering.count; c++) squares += sums[c] * sums[c];
  return squares * clustering.count / (clustering.count - 1);
}

static Estimate estimate_mean(const Observations *self, const double *values) {
  double sum = 0, count = 0;
  for (int i = 0; i < self->count; i++) {
    sum += self->weights[i] * values[i];
    count += self->weights[i];
  }
  const double mean = sum / count, of_items = variance_of_total(self, self->items, values, mean);
  if (self->participants.count < 2)
    return (Estimate){mean, sqrt(of_items) / count, self->items.count};
  const double of_people = variance_of_total(self, self->participants, values, mean);
  const double of_both = of_items + of_people - variance_of_total(self, self->pairs, values, mean);
  /* By chance, the difference can fall below what either way of clustering gives alone. */
  return (Estimate){mean, sqrt(fmax(of_both, fmax(of_items, of_people))) / count,
                    MIN(self->items.count, self->participants.count)};
}

/* How many errors an estimate must lie from 0, if it is the best direction among `dimensions`
   (Hotelling's T). For one dimension that is Student's t. */
static double critical_ratio(int clusters, int dimensions) {
  const int freedom = clusters - dimensions;
  if (freedom < 1) return NAN;
  if (dimensions == 1) return gsl_cdf_tdist_Qinv(0.025, freedom);
  /* GSL's inverse of F fails to converge for many degrees of freedom, where F no longer changes. */
  const double f = gsl_cdf_fdist_Qinv(0.05, dimensions, MIN(freedom, 5000));
  return sqrt(f * dimensions * (clusters - 1) / freedom);
}

Interval clustered_mean(const Observations *self, const double *values) {
  const Estimate estimate = estimate_mean(self, values);
  const double reach = critical_ratio(estimate.clusters, 1) * estimate.error;
  return (Interval){estimate.mean, estimate.mean - reach, estimate.mean + reach};
}

Interval clustered_nested_gain(const Observations *self, const double *held_out,
                               const double *fitted, int added) {
  const double value = estimate_mean(self, held_out).mean;
  const Estimate gain = estimate_mean(self, fitted);
  const double critical = critical_ratio(gain.clusters, MAX(added, 1));
  if (isnan(critical)) return (Interval){value, NAN, NAN};
  const double root = sqrt(fmax(gain.mean, LEAST_RATIO * gain.error));
  const double reach = root > 0 ? critical * gain.error / (2 * root) : 0;
  return (Interval){value, fmin(value, pow(fmax(0, root - reach), 2)),
                    fmax(value, pow(root + reach, 2))};
}
