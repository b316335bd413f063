/* Reliability is 1 - E / S, where S is the sum of squares of the I items' means m_i about their
   own mean, and E the part of it expected from the sampling of runs. A run with the value x_i adds
   the error d_i = (x_i - m_i) / sqrt(n_i (n_i - 1)) to an item that n_i runs have. What it adds to
   all items alike changes no correlation, so E = sum over runs of (sum d_i^2 - (sum d_i)^2 / I).
   With no value missing, this is Cronbach's alpha with the runs as the raters. */
#include "stats/reliability.h"

static const double STABLE = 0.95;

static double sampling_error(const RunValues *values, const Spread *items, int item_count) {
  g_autofree double *weights = g_new0(double, values->item_count + 1);
  double variances = 0, repeated = 0, single = 0, error = 0;
  for (int i = 0; i < values->item_count; i++) {
    single += items[i].n == 1;
    if (items[i].n < 2) continue;
    weights[i] = 1 / sqrt(items[i].n * (items[i].n - 1.0));
    variances += items[i].deviation * items[i].deviation;
    repeated++;
  }
  for (int run = 0; run < run_count(values); run++) {
    const RunEntries entries = run_entries(values, run);
    double sum = 0, squares = 0;
    for (int i = 0; i < entries.count; i++) {
      const int item = entries.items[i];
      const double added = (entries.values[i] - items[item].mean) * weights[item];
      sum += added;
      squares += added * added;
    }
    error += squares - sum * sum / item_count;
  }
  /* An item that one run alone has is taken to vary as the others do. */
  return repeated < FEWEST_ITEMS ? NAN
                                 : error + single * variances / repeated * (1 - 1.0 / item_count);
}

Reliability reliability_of_means(const RunValues *values) {
  g_autofree Spread *items = run_values_spreads(values, values->item_count);
  g_autofree double *means = spread_means(items, values->item_count);
  const Spread between = spread_of(means, values->item_count, 1);
  const double noise = sampling_error(values, items, between.n) /
                       (between.deviation * between.deviation * (between.n - 1));
  if (isnan(noise) || between.deviation <= 1e-12 * fabs(between.mean))
    return (Reliability){NAN, NAN};
  if (noise >= 1) return (Reliability){0, NAN};
  int runs = 0;
  for (int run = 0; run < run_count(values); run++) runs += run_entries(values, run).count > 0;
  const double needed = runs * STABLE / (1 - STABLE) * noise / (1 - noise);
  return (Reliability){fmin(1, 1 - noise), fmax(1, ceil(needed))};
}
