#include "analysis/fits/findings.h"

static void describe_items(const Ensemble *ensemble, const Cell *cell, const double *frequencies,
                           Finding *found) {
  const int items = item_count(ensemble);
  g_autofree double *own = cell_means(cell, ensemble->items->frequency, items, NULL);
  if (!frequencies) frequencies = own;
  found->spreads = run_values_spreads(cell->values, items);
  found->means = spread_means(found->spreads, items);
  found->rarities = g_new(double, items + 1);
  for (int i = 0; i < items; i++) {
    const int runs = found->spreads[i].n, showings = cell_showings(ensemble, cell, i);
    found->valued += runs > 0;
    found->silent += runs == 0 && showings > 0;
    found->sometimes_silent += runs < showings;
    found->rarities[i] = frequencies ? -log(frequencies[i]) : NAN;
  }
  found->frequency_correlation = -pearson(found->means, found->rarities, items).r;
}

Findings *findings_create(const Ensemble *ensemble, const double *frequencies) {
  const int items = item_count(ensemble);
  Findings *self = g_new(Findings, 1);
  *self = (Findings){.ensemble = ensemble,
                     .cells = g_new0(Finding, cell_count(ensemble)),
                     .common = g_new0(bool, items + 1)};
  bool first = true;
  for (int c = 0; c < cell_count(ensemble); c++) {
    Finding *found = &self->cells[c];
    describe_items(ensemble, cell_at(ensemble, c), frequencies, found);
    if (!found->valued) continue;
    for (int i = 0; i < items; i++)
      self->common[i] = (first || self->common[i]) && found->spreads[i].n > 0;
    first = false;
  }
  for (int i = 0; i < items; i++) self->common_count += self->common[i];
  return self;
}

void findings_destroy(Findings *self) {
  if (!self) return;
  for (Finding *found = self->cells; found < self->cells + cell_count(self->ensemble); found++) {
    g_free(found->spreads);
    g_free(found->means);
    g_free(found->rarities);
    human_profile_clear(&found->times.profile);
    matrix_fit_clear(&found->matrix);
  }
  g_free(self->cells);
  g_free(self->common);
  g_free(self);
}

void findings_add_agreement(Findings *self, MPI_Comm helpers) {
  for (int c = 0; c < cell_count(self->ensemble); c++) {
    const Cell *cell = cell_at(self->ensemble, c);
    Agreement *agreement = &self->cells[c].agreement;
    agreement->internal = internal_of(cell->values, helpers);
    agreement->beyond_control = internal_of(cell->beyond_control, helpers);
    agreement->means = reliability_of_means(cell->values);
    agreement->internal_common = agreement->internal.r;
    if (self->cells[c].valued == self->common_count) continue;
    g_autoptr(RunValues) common = run_values_of_items(cell->values, self->common);
    agreement->internal_common = internal_of(common, helpers).r;
  }
}

double *values_where(const double *values, const bool *kept, int count) {
  double *copy = g_new(double, count + 1);
  for (int i = 0; i < count; i++) copy[i] = kept[i] ? values[i] : NAN;
  return copy;
}

static void fit_times(const Findings *self, Finding *found) {
  const int items = item_count(self->ensemble);
  TimesFit *fit = &found->times;
  const double *people = fit->profile.measure, *rarities = found->rarities;
  g_autofree double *common = values_where(found->means, self->common, items);
  fit->linear = pearson(found->means, people, items);
  fit->ranks = spearman(found->means, people, items);
  fit->partial = partial_correlation(found->means, people, &rarities, 1, items);
  fit->common = pearson(common, people, items);
  fit->against_frequency = compare_correlations(people, found->means, rarities, items);
}

void findings_add_times(Findings *self, const Human *human) {
  const int count = cell_count(self->ensemble);
  g_autofree double *fit_p = g_new0(double, count);
  g_autofree double *comparison_p = g_new0(double, count);
  self->human = human;
  for (int c = 0; c < count; c++) {
    TimesFit *fit = &self->cells[c].times;
    fit->profile = human_profile(human, self->ensemble, cell_at(self->ensemble, c));
    fit_times(self, &self->cells[c]);
    fit_p[c] = fit->linear.p;
    comparison_p[c] = fit->against_frequency.p;
  }
  holm_correct(fit_p, count);
  holm_correct(comparison_p, count);
  for (int c = 0; c < count; c++) {
    self->cells[c].times.p_holm = fit_p[c];
    self->cells[c].times.comparison_p_holm = comparison_p[c];
  }
}

void findings_add_matrices(Findings *self, const HumanMatrices *matrices) {
  self->matrices = matrices;
  for (int c = 0; c < cell_count(self->ensemble); c++)
    self->cells[c].matrix = matrix_fit(matrices, self->ensemble, cell_at(self->ensemble, c));
}
