/* The best cell for each fit to human data, and its fit on items that had no part in the choice. */
#include "analysis/tables/tables.h"

typedef struct {
  const char *fit;
  int group; /* -1 for a matrix */
  Validation result;
} Row;

Status add_contest(GArray *rows, const char *fit, Contest contest, int folds) {
  Row row = {.fit = fit, .group = -1};
  TRY_AT(cross_validate(&contest, folds, &row.result), "--cross-validate %d: ", folds);
  g_array_append_val(rows, row);
  return PERCEPT_OK;
}

/* A predictor past the last stands for the letters' rarity. */
static Status validate_times(const Findings *findings, int group, int predictor, const char *name) {
  const Joins *joins = findings->joins;
  const int cells = cell_count(findings->ensemble), groups = joins->people->groups.rows.count;
  GArray *rows = findings->validations;
  g_autofree Candidate *candidates = g_new0(Candidate, cells);
  for (int c = 0; c < cells; c++) {
    const Join *join = &joins->joins[c * groups + group];
    const bool of_model = predictor < joins->predictor_count;
    candidates[c] = (Candidate){
        of_model ? join->predictors[predictor] : findings->cells[c].rarities, join->measure};
  }
  TRY(add_contest(rows, name, (Contest){candidates, cells, joins->joins[group].rows},
                  findings->folds));
  g_array_index(rows, Row, rows->len - 1).group = group;
  return PERCEPT_OK;
}

Status validate_fits(Findings *findings, int folds) {
  const Joins *joins = findings->joins;
  findings->folds = folds;
  findings->validations = g_array_new(FALSE, FALSE, sizeof(Row));
  for (int group = 0; joins && group < joins->people->groups.rows.count; group++) {
    for (int p = 0; p < joins->predictor_count; p++)
      TRY(validate_times(findings, group, p, findings->letter_fits ? "human" : joins->names[p]));
    if (findings->letter_fits && findings->ensemble->items->frequency)
      TRY(validate_times(findings, group, joins->predictor_count, "rarity"));
  }
  return findings->matrices ? validate_matrices(findings, folds, findings->validations)
                            : PERCEPT_OK;
}

void print_validations(const Findings *findings, bool csv, FILE *out) {
  const Ensemble *ensemble = findings->ensemble;
  const GArray *validations = findings->validations;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (guint i = 0; i < validations->len; i++) {
    const Row *row = &g_array_index(validations, Row, i);
    const Validation *result = &row->result;
    sheet_text(sheet, "fit", row->fit);
    cell_add_columns(ensemble, result->best < 0 ? NULL : cell_at(ensemble, result->best), "",
                     sheet);
    if (findings->joins) groups_add_columns(&findings->joins->people->groups, row->group, sheet);
    sheet_number(sheet, "folds", findings->folds, 0);
    sheet_number(sheet, "n", result->n, 0);
    sheet_number(sheet, "best_correlation", result->best_r, 3);
    add_correlation(sheet, "cross_validated", result->held_out);
    sheet_number(sheet, "chosen_share", result->chosen_share, 2);
    sheet_end_row(sheet);
  }
}
