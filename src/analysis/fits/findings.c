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
    matrix_fit_clear(&found->matrix);
  }
  g_free(self->cells);
  g_free(self->common);
  g_free(self->letter_fits);
  g_clear_pointer(&self->validations, g_array_unref);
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

static LetterFit fit_letters(const Findings *self, const Join *join, const Finding *found) {
  return (LetterFit){.correlations = fit_correlations(question_of(join, 0, NULL)),
                     .common = fit_correlations(question_of(join, 0, self->common)).linear,
                     .against_frequency = compare_correlations(join->measure, found->means,
                                                               found->rarities, join->rows)};
}

void findings_add_times(Findings *self, const Joins *joins) {
  self->joins = joins;
  if (self->ensemble->items->label) return;
  const int count = joins->count, groups = joins->people->groups.rows.count;
  g_autofree double *fit_p = g_new0(double, count);
  g_autofree double *comparison_p = g_new0(double, count);
  self->letter_fits = g_new(LetterFit, count);
  for (int j = 0; j < count; j++) {
    Finding *found = &self->cells[j / groups];
    const LetterFit fit = fit_letters(self, &joins->joins[j], found);
    self->letter_fits[j] = fit;
    found->human_correlation += fit.correlations.linear.r / groups;
    fit_p[j] = fit.correlations.linear.p;
    comparison_p[j] = fit.against_frequency.p;
  }
  holm_correct(fit_p, count);
  holm_correct(comparison_p, count);
  for (int j = 0; j < count; j++) {
    self->letter_fits[j].p_holm = fit_p[j];
    self->letter_fits[j].comparison_p_holm = comparison_p[j];
  }
}

void findings_add_matrices(Findings *self, const HumanMatrices *matrices) {
  self->matrices = matrices;
  for (int c = 0; c < cell_count(self->ensemble); c++)
    self->cells[c].matrix = matrix_fit(matrices, self->ensemble, cell_at(self->ensemble, c));
}
