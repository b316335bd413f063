#include "analysis/fits/matrix_fit.h"

#include "analysis/people/human_matrix.h"
#include "stats/reliability.h"

const char *const MATRIX_STEMS[MODEL_MATRICES] = {"confusion", "template", "naive_template",
                                                  "untrained", "hidden",   "pixel"};

static const char *output_of(const Ensemble *ensemble, ModelMatrix which) {
  const PairOutputs *pairs = &ensemble->items->pairs;
  const char *const outputs[MODEL_MATRICES] = {[OF_NETWORK] = pairs->confusions,
                                               [OF_TEMPLATE] = pairs->template_confusions,
                                               [OF_NAIVE_TEMPLATE] =
                                                   pairs->naive_template_confusions,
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
  double *lower = g_new0(double, items *items);
  for (size_t i = 0; i < items * items; i++) lower[i] = i / items > i % items ? matrix[i] : NAN;
  return lower;
}

/* `sign` is 1 for distances, and -1 for confusions and similarities. A row without its diagonal has
   shares of the errors alone, which are no part of an asymmetry. */
static double *aspect_of(const double *values, size_t items, Aspect aspect, double sign) {
  double *matrix = g_new0(double, items *items);
  for (size_t a = 0; a < items; a++)
    for (size_t b = 0; b < items; b++) {
      const double orders[] = {values[a * items + b], values[b * items + a]};
      const bool whole_rows = !isnan(values[a * items + a] + values[b * items + b]);
      double value = NAN;
      if (aspect == DISSIMILARITIES && a != b) value = sign * spread_of(orders, 2, 1).mean;
      if (aspect == ASYMMETRIES && a != b && whole_rows) value = orders[0] - orders[1];
      if (aspect == ACCURACIES && a == b) value = orders[0];
      matrix[a * items + b] = value;
    }
  return matrix;
}

/* Judgements may be on any scale, unlike shares. */
static void standardise(double *values, int items) {
  g_autofree double *lower = lower_triangle(values, items);
  const Spread spread = spread_of(lower, items * items, 1);
  for (int i = 0; i < items * items; i++) values[i] = (values[i] - spread.mean) / spread.deviation;
}

/* `all` has `count` matrices, end to end. */
static HumanAgreement agreement_of(const double *all, int count, int items) {
  const int size = items * items;
  g_autofree double *r = g_new0(double, count);
  g_autofree double *others = g_new0(double, size);
  HumanAgreement agreement = {NAN, NAN, NAN};
  for (int m = 0; m < count; m++) {
    const double *own = all + (size_t)m * size;
    for (int i = 0; i < size; i++) {
      const Spread cell = spread_of(all + i, count, size);
      others[i] = cell.n > 1 ? (cell.mean * cell.n - own[i]) / (cell.n - 1) : NAN;
    }
    r[m] = pair_fit(own, others, NULL, items).r.value;
    agreement.least = fmin(agreement.least, r[m]);
    agreement.most = fmax(agreement.most, r[m]);
  }
  agreement.mean = spread_of(r, count, 1).mean;
  return agreement;
}

static double ceiling_of(const double *all, int count, size_t items) {
  g_autofree double *lower = g_new0(double, count *items *items);
  for (size_t i = 0; i < count * items * items; i++)
    lower[i] = i / items % items > i % items ? all[i] : NAN;
  g_autoptr(RunValues) values = run_values_from_dense(lower, count, (int)(items * items));
  return sqrt(reliability_of_means(values).reliability);
}

/* Adds the aspect's mean and agreement, and returns it for each matrix, end to end. */
static double *pool_aspect(HumanMatrices *self, const GPtrArray *matrices, Aspect aspect,
                           int items) {
  const int size = items * items;
  double *all = g_new0(double, (size_t)self->count *size);
  for (int m = 0; m < self->count; m++) {
    const HumanMatrix *matrix = matrices->pdata[m];
    const double sign = g_str_equal(matrix->kind, "dissimilarity") ? 1 : -1;
    g_autofree double *own = aspect_of(matrix->values, items, aspect, sign);
    if (!matrix->are_confusions) standardise(own, items);
    const bool known[ASPECTS] = {true, matrix->directed, matrix->are_confusions};
    for (int i = 0; i < size; i++) all[(size_t)m * size + i] = known[aspect] ? own[i] : NAN;
  }
  self->means[aspect] = g_new0(double, size);
  for (int i = 0; i < size; i++)
    self->means[aspect][i] = spread_of(all + i, self->count, size).mean;
  self->agreement[aspect] = agreement_of(all, self->count, items);
  return all;
}

/* Similarities and dissimilarities may look alike, and a name may mislead. So a reading under which
   people clearly confuse the letters whose images differ most is put to the user. */
static Status check_direction(const char *path, const HumanMatrix *matrix,
                              const double *dissimilarities, const Ensemble *ensemble) {
  const int items = item_count(ensemble), size = items * items;
  g_autofree double *lower = lower_triangle(dissimilarities, items);
  g_autofree double *pixels = NULL;
  for (int c = 0; !pixels && c < cell_count(ensemble); c++)
    pixels = cell_means(cell_at(ensemble, c), output_of(ensemble, OF_PIXELS), size, NULL);
  if (!pixels) return PERCEPT_OK;
  const Correlation agreement = pearson(lower, pixels, size);
  REQUIRE(
      !(agreement.high < -0.1),
      "%s: as a %s matrix, it would make the %ss that look alike the least alike (r = %.2f with "
      "their images); " ASK_FOR_KIND,
      path, matrix->kind, item_noun(ensemble), agreement.r);
  return PERCEPT_OK;
}

static void note_lacking(const Ensemble *ensemble, FILE *notes) {
  const char *naive = output_of(ensemble, OF_NAIVE_TEMPLATE);
  if (!some_cell_has(ensemble, OF_NETWORK))
    fprintf(notes, "These results lack %s, so only their distances are compared.\n",
            output_of(ensemble, OF_NETWORK));
  else if (naive && !some_cell_has(ensemble, OF_NAIVE_TEMPLATE))
    fprintf(
        notes,
        "These results are from a release without %s; run the study afresh for that baseline.\n",
        naive);
}

Status human_matrices_parse(const char *const *paths, const char *const *texts,
                            const PerceptHumanOptions *options, const Ensemble *ensemble,
                            bool common_only, FILE *notes, HumanMatrices *self) {
  REQUIRE(some_cell_has(ensemble, OF_HIDDEN) || some_cell_has(ensemble, OF_NETWORK),
          "a human matrix needs result files with confusions or hidden distances between %ss%s",
          item_noun(ensemble), output_of(ensemble, OF_HIDDEN) ? "; see detail_runs" : "");
  const int items = item_count(ensemble), size = items * items;
  const MatrixOptions reading = {options->matrix_kind, options->matrix_stimuli, common_only};
  g_autoptr(GPtrArray) matrices =
      g_ptr_array_new_with_free_func((GDestroyNotify)human_matrix_destroy);
  for (int m = 0; paths[m]; m++) {
    g_autoptr(HumanMatrix) matrix = NULL;
    TRY(human_matrix_parse(paths[m], texts[m], item_labels(ensemble), reading, &matrix));
    if (m == 0) self->are_confusions = matrix->are_confusions;
    REQUIRE(self->are_confusions == matrix->are_confusions,
            "only one of %s and %s holds confusions, so they cannot be averaged", paths[0],
            paths[m]);
    g_ptr_array_add(matrices, g_steal_pointer(&matrix));
  }
  self->count = (int)matrices->len;
  g_autofree double *all = pool_aspect(self, matrices, DISSIMILARITIES, items);
  for (int m = 0; m < self->count; m++) {
    const HumanMatrix *matrix = matrices->pdata[m];
    const double *own = all + (size_t)m * size;
    if (!reading.kind) TRY(check_direction(paths[m], matrix, own, ensemble));
    for (int earlier = 0; earlier < m; earlier++)
      REQUIRE(!(pearson(own, all + (size_t)earlier * size, size).r > 1 - 1e-12),
              "%s and %s hold the same matrix", paths[earlier], paths[m]);
    fprintf(notes, "%s\n", matrix->reading);
    note_other_case(paths[m], matrix->letter_case, ensemble, notes);
  }
  g_free(pool_aspect(self, matrices, ASYMMETRIES, items));
  g_free(pool_aspect(self, matrices, ACCURACIES, items));
  self->accuracy = spread_of(self->means[ACCURACIES], size, 1).mean;
  self->ceiling = ceiling_of(all, self->count, items);
  note_lacking(ensemble, notes);
  return PERCEPT_OK;
}

void human_matrices_clear(HumanMatrices *self) {
  for (Aspect aspect = 0; aspect < ASPECTS; aspect++) g_clear_pointer(&self->means[aspect], g_free);
}

/* The mean over runs, with confusions as shares of their rows; or NULL. */
static double *mean_matrix(const Ensemble *ensemble, const Cell *cell, ModelMatrix which,
                           int *runs) {
  const size_t items = item_count(ensemble);
  g_autofree double *counts = g_new0(double, items *items);
  double *matrix = cell_means(cell, output_of(ensemble, which), items * items, counts);
  for (size_t i = 0; i < items * items; i++) *runs = MAX(*runs, (int)counts[i]);
  for (size_t a = 0; matrix && which < OF_HIDDEN && a < items; a++) {
    const Spread row = spread_of(matrix + a * items, (int)items, 1);
    for (size_t b = 0; b < items; b++) matrix[a * items + b] /= row.mean * row.n;
  }
  return matrix;
}

/* Fits one aspect of the cell's `means`, of which any may be NULL. */
static void fit_aspect(MatrixFit *fit, double *const *means, Aspect aspect, const double *people,
                       int items) {
  const PairFit unknown = {0, NO_INTERVAL, NO_INTERVAL, NO_INTERVAL};
  double *own[MODEL_MATRICES] = {NULL};
  for (ModelMatrix m = 0; m < MODEL_MATRICES; m++) {
    fit->fits[aspect][m] = fit->network_against[aspect][m] = unknown;
    if (!means[m] || (m >= OF_HIDDEN && aspect != DISSIMILARITIES)) continue;
    own[m] = aspect_of(means[m], items, aspect, m < OF_HIDDEN ? -1 : 1);
    fit->fits[aspect][m] = pair_fit(own[m], people, NULL, items);
    if (own[OF_NETWORK] && (m == OF_TEMPLATE || m == OF_NAIVE_TEMPLATE))
      fit->network_against[aspect][m] = pair_fit(own[OF_NETWORK], people, own[m], items);
  }
  for (ModelMatrix m = 0; m < MODEL_MATRICES; m++)
    if (aspect == DISSIMILARITIES)
      fit->matrices[m] = own[m];
    else
      g_free(own[m]);
}

MatrixFit matrix_fit(const HumanMatrices *people, const Ensemble *ensemble, const Cell *cell) {
  const int items = item_count(ensemble);
  MatrixFit fit = {.template_given_network = NO_INTERVAL};
  double *means[MODEL_MATRICES];
  for (ModelMatrix m = 0; m < MODEL_MATRICES; m++)
    means[m] = mean_matrix(ensemble, cell, m, &fit.runs[m]);
  for (Aspect aspect = 0; aspect < ASPECTS; aspect++)
    fit_aspect(&fit, means, aspect, people->means[aspect], items);
  const double *human = people->means[DISSIMILARITIES];
  g_autofree double *lower = lower_triangle(human, items);
  for (ModelMatrix m = 0; m < MODEL_MATRICES; m++) {
    fit.accuracy[m] = means[m] ? spread_of(means[m], items, items + 1).mean : NAN;
    fit.spearman[m] = means[m] ? spearman(fit.matrices[m], lower, items * items).r : NAN;
    g_free(means[m]);
  }
  const double *network = fit.matrices[OF_NETWORK], *matcher = fit.matrices[OF_TEMPLATE];
  if (network && matcher)
    fit.template_given_network = pair_fit(matcher, human, network, items).partial;
  return fit;
}

void matrix_fit_clear(MatrixFit *fit) {
  for (int m = 0; m < MODEL_MATRICES; m++) g_clear_pointer(&fit->matrices[m], g_free);
}
