#include "analysis/findings.h"

#include <math.h>

static void describe_runs(const Cell *cell, int items, const double *frequencies, Finding *found) {
  const int runs = cell_runs(cell);
  found->means = g_new(double, items);
  found->log_frequencies = g_new(double, items);
  for (int i = 0; i < items; i++) {
    const Spread spread = spread_of(cell_times(cell) + i, runs, items);
    found->means[i] = spread.mean;
    found->letters += spread.n > 0, found->sometimes_silent += spread.n < runs;
    found->log_frequencies[i] = frequencies ? log(frequencies[i]) : NAN;
  }
  found->internal = internal_correlation(cell_times(cell), runs, items);
  found->frequency_correlation = pearson(found->means, found->log_frequencies, items).r;
}

static void compare_with_times(int items, Finding *found) {
  const double *measure = found->profile.measure, *control = found->log_frequencies;
  found->human = pearson(found->means, measure, items);
  found->ranks = spearman(found->means, measure, items);
  found->partial = partial_correlation(found->means, measure, &control, 1, items);
  /* Rarer letters are slower, so rarity is what competes with the model's times. */
  g_autofree double *rarity = g_new(double, items);
  for (int i = 0; i < items; i++) rarity[i] = -control[i];
  found->against_frequency = compare_correlations(measure, found->means, rarity, items);
}

static void compare_distances(const double *human, const double *model, size_t items,
                              Correlation *linear, Correlation *ranks) {
  g_autofree double *upper = g_new(double, items *items);
  for (size_t i = 0; i < items * items; i++)
    upper[i] = model && i / items < i % items ? model[i] : NAN;
  *linear = pearson(upper, human, (int)(items * items));
  *ranks = spearman(upper, human, (int)(items * items));
}

static void restrict_to_common(const Findings *self, const bool *common, int c) {
  const int items = item_count(self->ensemble);
  const Cell *cell = cell_at(self->ensemble, c);
  Finding *found = &self->cells[c];
  found->internal_common = found->internal.r, found->human_common = found->human.r;
  if (found->letters == self->common_letters) return;
  g_autofree double *times = g_memdup2(cell_times(cell), cell->times->len * sizeof(double));
  g_autofree double *means = g_new(double, items);
  for (size_t i = 0; i < cell->times->len; i++) times[i] = common[i % items] ? times[i] : NAN;
  for (int i = 0; i < items; i++) means[i] = common[i] ? found->means[i] : NAN;
  found->internal_common = internal_correlation(times, cell_runs(cell), items).r;
  if (self->human) found->human_common = pearson(means, found->profile.measure, items).r;
}

static void correct_for_cells(const Findings *self) {
  const int count = cell_count(self->ensemble);
  g_autofree double *p = g_new0(double, 2 * (size_t)count);
  for (int c = 0; c < count; c++)
    p[c] = self->cells[c].human.p, p[count + c] = self->cells[c].against_frequency.p;
  holm_correct(p, count);
  holm_correct(p + count, count);
  for (int c = 0; c < count; c++)
    self->cells[c].human_p_holm = p[c], self->cells[c].comparison_p_holm = p[count + c];
}

Findings *findings_create(const Ensemble *ensemble, const Human *human,
                          const double *dissimilarities, const double *frequencies) {
  const int items = item_count(ensemble);
  Findings *self = g_new(Findings, 1);
  *self = (Findings){ensemble, human, dissimilarities, g_new0(Finding, cell_count(ensemble)), 0};
  g_autofree bool *common = memset(g_new(bool, items), true, items);
  for (int c = 0; c < cell_count(ensemble); c++) {
    const Cell *cell = cell_at(ensemble, c);
    Finding *found = &self->cells[c];
    describe_runs(cell, items, frequencies ? frequencies : cell->frequencies, found);
    for (int i = 0; i < items && cell_runs(cell); i++) common[i] &= !isnan(found->means[i]);
    if (human)
      found->profile = human_profile(human, ensemble, cell), compare_with_times(items, found);
    if (!dissimilarities) continue;
    compare_distances(dissimilarities, cell->hidden_distances, items, &found->hidden,
                      &found->hidden_ranks);
    compare_distances(dissimilarities, cell->pixel_distances, items, &found->pixels,
                      &found->pixel_ranks);
  }
  for (int i = 0; i < items; i++) self->common_letters += common[i];
  for (int c = 0; c < cell_count(ensemble); c++) restrict_to_common(self, common, c);
  if (human) correct_for_cells(self);
  return self;
}

void findings_destroy(Findings *self) {
  if (!self) return;
  for (int c = 0; c < cell_count(self->ensemble); c++) {
    g_free(self->cells[c].means);
    g_free(self->cells[c].log_frequencies);
    human_profile_clear(&self->cells[c].profile);
  }
  g_free(self->cells);
  g_free(self);
}
