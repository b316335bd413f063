/* The fits to people's confusions and similarities. */
#include "analysis/tables/tables.h"

static void add_confusions(CellRow row, Sheet *sheet) {
  const MatrixFit *fit = &row.findings->cells[row.cell].matrix;
  const Interval gain = fit->beyond_template;
  sheet_number(sheet, "confusion_runs", fit->runs, 0);
  sheet_number(sheet, "confusion_pairs", fit->fits[OF_NETWORK].pairs, 0);
  for (int m = OF_NETWORK; m <= OF_UNTRAINED; m++) {
    add_correlation(sheet, MATRIX_STEMS[m], fit->fits[m].r);
    add_named(sheet, MATRIX_STEMS[m], "_accuracy", fit->accuracy[m], 3);
  }
  sheet_estimate(sheet, "beats_template", "beats_template", gain.value, gain.low, gain.high, 3);
  add_correlation(sheet, "confusion_partial", fit->given_pixels);
}

static void add_distances(CellRow row, Sheet *sheet) {
  const MatrixFit *fit = &row.findings->cells[row.cell].matrix;
  add_for_noun(sheet, row.findings->ensemble, "", "_pairs", fit->fits[OF_HIDDEN].pairs);
  for (int m = OF_HIDDEN; m <= OF_PIXELS; m++) {
    add_correlation(sheet, MATRIX_STEMS[m], fit->fits[m].r);
    add_named(sheet, MATRIX_STEMS[m], "_spearman", fit->spearman[m], 3);
  }
}

static void add_people(CellRow row, Sheet *sheet) {
  const HumanMatrices *people = row.findings->matrices;
  sheet_number(sheet, "human_matrices", people->count, 0);
  sheet_number(sheet, "human_accuracy", people->accuracy, 3);
  sheet_number(sheet, "human_agreement", people->agreement, 3);
  sheet_number(sheet, "human_agreement_least", people->least_agreement, 3);
  sheet_number(sheet, "human_agreement_most", people->most_agreement, 3);
  sheet_number(sheet, "matrix_ceiling", people->ceiling, 3);
}

void list_matrix_topics(const HumanMatrices *people, GArray *topics) {
  if (people->are_confusions)
    add_topic(
        topics,
        (Topic){
            "Forced-choice confusions against people's, beside a template matcher and no training",
            add_confusions});
  add_topic(topics, (Topic){"Distances against human dissimilarities", add_distances});
  add_topic(topics, (Topic){"The human matrices, each against the mean of the others", add_people,
                            .same_for_all = true});
}

/* Confusions are held as dissimilarities, with a minus sign. */
static void add_pair(const HumanMatrices *people, const MatrixFit *fit, size_t pair, Sheet *sheet) {
  sheet_number(sheet, "human", people->are_confusions ? -people->mean[pair] : people->mean[pair],
               4);
  for (ModelMatrix m = people->are_confusions ? OF_NETWORK : OF_HIDDEN; m < MODEL_MATRICES; m++) {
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
  for (int m = findings->matrices->are_confusions ? OF_NETWORK : OF_HIDDEN; m < MODEL_MATRICES;
       m++) {
    for (int c = 0; c < cells; c++)
      candidates[c] = (Candidate){findings->cells[c].matrix.matrices[m], findings->matrices->mean};
    TRY(add_contest(validations, MATRIX_STEMS[m], contest, folds));
  }
  return PERCEPT_OK;
}
