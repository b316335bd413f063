#include "analysis/fits/time_fit.h"

#include "stats/held_out.h"
#include "stats/moments.h"
#include "stats/reliability.h"

/* Larger samples of participants are left out in this many parts. */
enum { MOST_PARTS = 50 };

static const Correlation NO_CORRELATION = {NAN, NAN, NAN, NAN, 0};

Question question_of(const Join *join, int predictor, const bool *kept) {
  const double *const *values = (const double *const *)&join->predictors[predictor];
  return (Question){join, values, *values != NULL, kept};
}

static double *kept_values(Question question, const double *measure) {
  double *values = g_new(double, question.join->rows + 1);
  for (int row = 0; row < question.join->rows; row++)
    values[row] = !question.kept || question.kept[row] ? measure[row] : NAN;
  return values;
}

static Nested beyond_baseline(Question question, const double *measure) {
  const GPtrArray *baseline = question.join->baseline;
  return (Nested){.y = measure,
                  .baseline = (const double *const *)baseline->pdata,
                  .baseline_count = (int)baseline->len,
                  .added = question.predictors,
                  .added_count = question.count,
                  .items = question.join->rows};
}

static Correlation given_baseline(const Nested *fit) {
  return partial_correlation(fit->added[0], fit->y, fit->baseline, fit->baseline_count, fit->items);
}

Correlations fit_correlations(Question question) {
  if (question.count != 1)
    return (Correlations){NO_CORRELATION, NO_CORRELATION, NO_CORRELATION, NAN, NAN};
  const int rows = question.join->rows;
  const double *x = question.predictors[0];
  g_autofree double *y = kept_values(question, question.join->measure);
  const Nested fit = beyond_baseline(question, y);
  Moments sums = {0};
  for (int row = 0; row < rows; row++)
    if (!isnan(x[row] + y[row])) moments_add(&sums, 1, moments_of(x[row], y[row]));
  const double slope = (sums.n * sums.xy - sums.x * sums.y) / pair_spread(sums.n, sums.x, sums.xx);
  return (Correlations){.linear = pearson(x, y, rows),
                        .ranks = spearman(x, y, rows),
                        .partial = question.in_baseline ? NO_CORRELATION : given_baseline(&fit),
                        .slope = slope,
                        .intercept = (sums.y - slope * sums.x) / sums.n};
}

/* What is found again without each part of the participants. The last two are Fisher's z of the
   multiple correlation, alone and given the baseline. */
enum { LINEAR, PARTIAL, ALONE, ADDED, ESTIMATES };

static void estimate(Question question, const double *measure, double *found, size_t stride) {
  g_autofree double *y = kept_values(question, measure);
  Nested fit = beyond_baseline(question, y);
  if (question.count == 1) {
    found[LINEAR * stride] = pearson(fit.added[0], y, fit.items).r;
    found[PARTIAL * stride] = question.in_baseline ? NAN : given_baseline(&fit).r;
    found[ALONE * stride] = atanh(found[LINEAR * stride]);
    found[ADDED * stride] = atanh(found[PARTIAL * stride]);
    return;
  }
  found[LINEAR * stride] = NAN;
  found[PARTIAL * stride] = NAN;
  found[ADDED * stride] = atanh(held_out_gain(&fit).partial_r);
  fit.baseline_count = 0;
  found[ALONE * stride] = atanh(held_out_gain(&fit).partial_r);
}

static void over_participants(Question question, Interval intervals[ESTIMATES]) {
  const int parts = MIN(MOST_PARTS, join_participants(question.join));
  double whole[ESTIMATES], without[ESTIMATES][MOST_PARTS];
  estimate(question, question.join->measure, whole, 1);
  for (int part = 0; part < parts; part++) {
    g_autofree double *measure = join_measure_of(question.join, part, parts, true);
    estimate(question, measure, (double *)without + part, MOST_PARTS);
  }
  for (int e = 0; e < ESTIMATES; e++)
    intervals[e] = e < ALONE ? jackknife_correlation(whole[e], without[e], parts)
                             : jackknife(whole[e], without[e], parts);
}

Evidence fit_evidence(Question question) {
  Evidence self = {0, NO_INTERVAL, NAN, NO_INTERVAL, NO_INTERVAL, NO_INTERVAL, NO_INTERVAL};
  if (!question.count) return self;
  Interval participants[ESTIMATES];
  over_participants(question, participants);
  self.linear = participants[LINEAR];
  self.partial = participants[PARTIAL];

  g_autofree double *y = kept_values(question, question.join->measure);
  const Nested fit = beyond_baseline(question, y);
  const Gain added = held_out_gain(&fit);
  self.n = added.n;
  self.baseline_r2 = added.held_out_r2 - added.gain;
  if (!question.in_baseline) {
    self.gain = gain_interval(&added, added.gain, participants[ADDED]);
    self.null_gain = gain_by_chance(&fit);
  }

  for (int b = 0; b < fit.baseline_count; b++)
    for (int row = 0; row < fit.items; row++)
      if (!isfinite(fit.baseline[b][row])) y[row] = NAN;
  Nested without_baseline = fit;
  without_baseline.baseline_count = 0;
  const Gain alone = held_out_gain(&without_baseline);
  self.held_out_r2 = gain_interval(&alone, alone.held_out_r2, participants[ALONE]);
  return self;
}

double noise_ceiling(const Join *join) {
  const int participants = join_participants(join);
  g_autoptr(RunValues) measures = run_values_create();
  for (int participant = 0; participant < participants; participant++) {
    g_autofree double *measure = join_measure_of(join, participant, participants, false);
    run_values_add(measures, (RunEntries){join->rows, NULL, measure});
  }
  return participants ? sqrt(reliability_of_means(measures).reliability) : NAN;
}
