/* The fits to people's confusions and similarities. */
#include "analysis/tables/tables.h"

/* What the columns of each aspect have in their names. */
static const char *const ASPECT_NAMES[ASPECTS] = {"", "asymmetry", "letter_accuracy"};

/* The parts that are not empty, joined by underscores. */
static char *joined(const char *first, const char *second, const char *third) {
  return g_strconcat(first, *first && *second ? "_" : "", second,
                     (*first || *second) && *third ? "_" : "", third, NULL);
}

static const MatrixFit *fit_of(CellRow row) { return &row.findings->cells[row.cell].matrix; }

/* The networks' r, less that of each template matcher. */
static void add_leads(const MatrixFit *fit, Aspect aspect, Sheet *sheet) {
  for (ModelMatrix m = OF_TEMPLATE; m <= OF_NAIVE_TEMPLATE; m++) {
    g_autofree char *name = joined(ASPECT_NAMES[aspect], "beats", MATRIX_STEMS[m]);
    add_interval(sheet, name, fit->network_against[aspect][m].gain, 3);
  }
}

static void add_confusions(CellRow row, Sheet *sheet) {
  const MatrixFit *fit = fit_of(row);
  sheet_number(sheet, "confusion_runs", fit->runs[OF_NETWORK], 0);
  sheet_number(sheet, "confusion_pairs", fit->fits[DISSIMILARITIES][OF_NETWORK].n, 0);
  for (ModelMatrix m = OF_NETWORK; m < OF_HIDDEN; m++) {
    add_correlation(sheet, MATRIX_STEMS[m], fit->fits[DISSIMILARITIES][m].r);
    add_named(sheet, MATRIX_STEMS[m], "_accuracy", fit->accuracy[m], 3);
  }
  sheet_number(sheet, "naive_template_runs", fit->runs[OF_NAIVE_TEMPLATE], 0);
  add_leads(fit, DISSIMILARITIES, sheet);
  add_correlation(sheet, "confusion_partial",
                  fit->network_against[DISSIMILARITIES][OF_TEMPLATE].partial);
  add_correlation(sheet, "template_partial", fit->template_given_network);
}

static void add_aspect(const MatrixFit *fit, Aspect aspect, Sheet *sheet) {
  for (ModelMatrix m = OF_NETWORK; m < OF_HIDDEN; m++) {
    g_autofree char *stem =
        joined(m == OF_NETWORK ? "" : MATRIX_STEMS[m], ASPECT_NAMES[aspect], "");
    add_named(sheet, stem, "_n", fit->fits[aspect][m].n, 0);
    add_correlation(sheet, stem, fit->fits[aspect][m].r);
  }
  add_leads(fit, aspect, sheet);
}

static void add_asymmetries(CellRow row, Sheet *sheet) {
  add_aspect(fit_of(row), ASYMMETRIES, sheet);
}
static void add_accuracies(CellRow row, Sheet *sheet) {
  add_aspect(fit_of(row), ACCURACIES, sheet);
}

static void add_distances(CellRow row, Sheet *sheet) {
  const PairFit *fits = fit_of(row)->fits[DISSIMILARITIES];
  add_for_noun(sheet, row.findings->ensemble, "", "_pairs", fits[OF_HIDDEN].n);
  for (int m = OF_HIDDEN; m <= OF_PIXELS; m++) {
    add_correlation(sheet, MATRIX_STEMS[m], fits[m].r);
    add_named(sheet, MATRIX_STEMS[m], "_spearman", fit_of(row)->spearman[m], 3);
  }
}

static void add_human_accuracy(CellRow row, Sheet *sheet) {
  const HumanMatrices *people = row.findings->matrices;
  sheet_number(sheet, "human_matrices", people->count, 0);
  sheet_end_labels(sheet);
  sheet_number(sheet, "human_accuracy", people->accuracy, 3);
}

static void add_people(CellRow row, Sheet *sheet) {
  const HumanMatrices *people = row.findings->matrices;
  add_human_accuracy(row, sheet);
  for (Aspect aspect = 0; aspect < (people->are_confusions ? ASPECTS : 1); aspect++) {
    g_autofree char *name = joined("human", ASPECT_NAMES[aspect], "agreement");
    sheet_number(sheet, name, people->agreement[aspect].mean, 3);
    add_named(sheet, name, "_least", people->agreement[aspect].least, 3);
    add_named(sheet, name, "_most", people->agreement[aspect].most, 3);
  }
  sheet_number(sheet, "matrix_ceiling", people->ceiling, 3);
}

void list_matrix_topics(const HumanMatrices *people, bool csv, GArray *topics) {
  const Topic distances = {"Distances against human dissimilarities", add_distances};
  const bool distances_lead = !csv && !people->are_confusions;
  if (distances_lead) add_topic(topics, distances);
  add_topic(topics, (Topic){"Forced-choice confusions against people's pairs, beside two template "
                            "matchers and no training",
                            add_confusions});
  if (people->are_confusions) {
    add_topic(topics,
              (Topic){"Asymmetries of the confusions, P(b for a) - P(a for b), against people's",
                      add_asymmetries});
    add_topic(topics,
              (Topic){"Each letter's forced-choice accuracy against people's", add_accuracies});
  }
  if (!distances_lead) add_topic(topics, distances);
  if (csv || people->count > 1)
    add_topic(topics, (Topic){"The human matrices, each against the mean of the others", add_people,
                              .same_for_all = true});
  else if (people->are_confusions)
    add_topic(topics, (Topic){"The human matrix", add_human_accuracy, .same_for_all = true});
}

/* Confusions are held as dissimilarities, with a minus sign. */
static void add_pair(const HumanMatrices *people, const MatrixFit *fit, size_t pair, Sheet *sheet) {
  const double human = people->means[DISSIMILARITIES][pair];
  sheet_number(sheet, "human", people->are_confusions ? -human : human, 4);
  for (ModelMatrix m = OF_NETWORK; m < MODEL_MATRICES; m++) {
    const double value = fit->matrices[m] ? fit->matrices[m][pair] : NAN;
    sheet_number(sheet, MATRIX_STEMS[m], m < OF_HIDDEN ? -value : value, 4);
  }
}

void print_pairs(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  const size_t items = item_count(ensemble);
  g_autofree char *other = g_strconcat("other_", item_noun(ensemble), NULL);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int c = 0; c < cell_count(ensemble); c++)
    for (size_t a = 0; a < items; a++)
      for (size_t b = a + 1; b < items; b++) {
        cell_add_columns(ensemble, cell_at(ensemble, c), "", sheet);
        sheet_text(sheet, item_noun(ensemble), item_labels(ensemble)[a]);
        sheet_text(sheet, other, item_labels(ensemble)[b]);
        sheet_end_labels(sheet);
        add_pair(self->matrices, &self->cells[c].matrix, a * items + b, sheet);
        sheet_end_row(sheet);
      }
}

Status validate_matrices(const Findings *findings, int folds, GArray *validations) {
  const int cells = cell_count(findings->ensemble);
  g_autofree Candidate *candidates = g_new0(Candidate, cells);
  const Contest contest = {candidates, cells, item_count(findings->ensemble), .of_pairs = true};
  for (ModelMatrix m = OF_NETWORK; m < MODEL_MATRICES; m++) {
    for (int c = 0; c < cells; c++)
      candidates[c] = (Candidate){findings->cells[c].matrix.matrices[m],
                                  findings->matrices->means[DISSIMILARITIES]};
    TRY(add_contest(validations, MATRIX_STEMS[m], contest, folds));
  }
  return PERCEPT_OK;
}
