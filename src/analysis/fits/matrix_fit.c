#include "analysis/fits/matrix_fit.h"

#include "analysis/people/human_matrix.h"
#include "stats/reliability.h"

const char *const MATRIX_STEMS[MODEL_MATRICES] = {"confusion", "template", "untrained", "hidden",
                                                  "pixel"};

static const char *output_of(const Ensemble *ensemble, ModelMatrix which) {
  const PairOutputs *pairs = &ensemble->items->pairs;
  const char *const outputs[MODEL_MATRICES] = {[OF_NETWORK] = pairs->confusions,
                                               [OF_TEMPLATE] = pairs->template_confusions,
                                               [OF_UNTRAINED] = pairs->untrained_confusions,
                                               [OF_HIDDEN] = pairs->hidden_distances,
                                               [OF_PIXELS] = pairs->input_distances};
  return outputs[which];
}

static bool some_cell_has(const Ensemble *ensemble, ModelMatrix which) {
  for (int c = 0; c < cell_count(ensemble); c++) {
    g_autofree double *first =
        cell_means(cell_at(ensemble, c), output_of(ensemble, which), 1, NULL);
    if (first) return true;
  }
  return false;
}

/* Each pair once, in a matrix that is otherwise NaN. */
static double *lower_triangle(const double *matrix, size_t items) {
  double *lower = g_new(double, items *items);
  for (size_t i = 0; i < items * items; i++) lower[i] = i / items > i % items ? matrix[i] : NAN;
  return lower;
}

/* Judgements may be on any scale, unlike shares. */
static void standardise(double *values, int count) {
  const Spread spread = spread_of(values, count, 1);
  for (int i = 0; i < count; i++) values[i] = (values[i] - spread.mean) / spread.deviation;
}

/* `all` has each matrix's lower triangle. */
static void add_agreement(HumanMatrices *self, const double *all, int size) {
  g_autofree double *r = g_new0(double, self->count);
  g_autofree double *others = g_new(double, size);
  self->least_agreement = self->most_agreement = NAN;
  for (int m = 0; m < self->count; m++) {
    const double *own = all + (size_t)m * size;
    for (int i = 0; i < size; i++) {
      const Spread pair = spread_of(all + i, self->count, size);
      others[i] = pair.n > 1 ? (pair.mean * pair.n - own[i]) / (pair.n - 1) : NAN;
    }
    r[m] = pearson(own, others, size).r;
    self->least_agreement = fmin(self->least_agreement, r[m]);
    self->most_agreement = fmax(self->most_agreement, r[m]);
  }
  self->agreement = spread_of(r, self->count, 1).mean;
  g_autoptr(RunValues) values = run_values_from_dense(all, self->count, size);
  self->ceiling = sqrt(reliability_of_means(values).reliability);
}

Status human_matrices_parse(const char *const *paths, const char *const *texts,
                            const PerceptHumanOptions *options, const Ensemble *ensemble,
                            bool common_only, FILE *notes, HumanMatrices *self) {
  REQUIRE(some_cell_has(ensemble, OF_HIDDEN) || some_cell_has(ensemble, OF_NETWORK),
          "a human matrix needs result files with confusions or hidden distances between %ss%s",
          item_noun(ensemble), output_of(ensemble, OF_HIDDEN) ? "; see detail_runs" : "");
  const int items = item_count(ensemble), size = items * items;
  self->count = (int)g_strv_length((char **)paths);
  g_autofree double *all = g_new0(double, (size_t)self->count *size);
  for (int m = 0; m < self->count; m++) {
    g_autoptr(HumanMatrix) matrix = NULL;
    TRY(human_matrix_parse(paths[m], texts[m], options->matrix_kind, item_labels(ensemble),
                           common_only, &matrix));
    fprintf(notes, "%s\n", matrix->reading);
    note_other_case(paths[m], matrix->letter_case, ensemble, notes);
    if (m == 0) self->are_confusions = matrix->shares != NULL;
    REQUIRE(self->are_confusions == (matrix->shares != NULL),
            "only one of %s and %s holds confusions, so they cannot be averaged", paths[0],
            paths[m]);
    self->accuracy +=
        matrix->shares ? spread_of(matrix->shares, items, items + 1).mean / self->count : NAN;
    g_autofree double *lower = lower_triangle(matrix->dissimilarities, items);
    if (!self->are_confusions) standardise(lower, size);
    for (int earlier = 0; earlier < m; earlier++)
      REQUIRE(!(pearson(lower, all + (size_t)earlier * size, size).r > 1 - 1e-12),
              "%s and %s hold the same matrix", paths[earlier], paths[m]);
    memcpy(all + (size_t)m * size, lower, size * sizeof(double));
  }
  self->mean = g_new(double, size);
  for (int a = 0; a < items; a++)
    for (int b = 0; b <= a; b++) {
      self->mean[a * items + b] = spread_of(all + a * items + b, self->count, size).mean;
      self->mean[b * items + a] = self->mean[a * items + b];
    }
  add_agreement(self, all, size);
  if (self->are_confusions && !some_cell_has(ensemble, OF_NETWORK))
    fprintf(notes, "These results lack %s, so only their distances are compared.\n",
            output_of(ensemble, OF_NETWORK));
  return PERCEPT_OK;
}

void human_matrices_clear(HumanMatrices *self) { g_clear_pointer(&self->mean, g_free); }

/* Returns the accuracy. */
static double confusions_to_dissimilarities(double *matrix, size_t items) {
  for (size_t a = 0; a < items; a++) {
    const Spread row = spread_of(matrix + a * items, (int)items, 1);
    for (size_t b = 0; b < items; b++) matrix[a * items + b] /= row.mean * row.n;
  }
  for (size_t a = 0; a < items; a++)
    for (size_t b = 0; b < a; b++) {
      matrix[a * items + b] = -(matrix[a * items + b] + matrix[b * items + a]) / 2;
      matrix[b * items + a] = matrix[a * items + b];
    }
  return spread_of(matrix, (int)items, items + 1).mean;
}

MatrixFit matrix_fit(const HumanMatrices *people, const Ensemble *ensemble, const Cell *cell) {
  const int items = item_count(ensemble), size = items * items;
  const Interval unknown = {NAN, NAN, NAN};
  MatrixFit fit = {.given_pixels = unknown, .beyond_template = unknown};
  g_autofree double *lower = lower_triangle(people->mean, items);
  g_autofree double *runs = g_new0(double, size);
  for (ModelMatrix m = 0; m < MODEL_MATRICES; m++) {
    fit.fits[m].r = unknown;
    fit.accuracy[m] = fit.spearman[m] = NAN;
    if (m < OF_HIDDEN && !people->are_confusions) continue;
    fit.matrices[m] = cell_means(cell, output_of(ensemble, m), size, runs);
    if (!fit.matrices[m]) continue;
    for (int i = 0; m == OF_NETWORK && i < size; i++) fit.runs = MAX(fit.runs, (int)runs[i]);
    if (m < OF_HIDDEN) fit.accuracy[m] = confusions_to_dissimilarities(fit.matrices[m], items);
    fit.fits[m] = pair_fit(fit.matrices[m], people->mean, NULL, items);
    fit.spearman[m] = spearman(fit.matrices[m], lower, size).r;
  }
  const double *own = fit.matrices[OF_NETWORK];
  if (own && fit.matrices[OF_PIXELS])
    fit.given_pixels = pair_fit(own, people->mean, fit.matrices[OF_PIXELS], items).partial;
  if (own && fit.matrices[OF_TEMPLATE])
    fit.beyond_template = pair_fit(own, people->mean, fit.matrices[OF_TEMPLATE], items).gain;
  return fit;
}

void matrix_fit_clear(MatrixFit *fit) {
  for (int m = 0; m < MODEL_MATRICES; m++) g_clear_pointer(&fit->matrices[m], g_free);
}
