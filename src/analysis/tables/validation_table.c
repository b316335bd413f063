/* The best cell for each fit to human data, and its fit on items that had no part in the choice. */
#include "analysis/tables/tables.h"

typedef struct {
  const char *fit;
  Validation result;
} Row;

Status add_contest(GArray *rows, const char *fit, Contest contest, int folds) {
  Row row = {.fit = fit};
  TRY_AT(cross_validate(&contest, folds, &row.result), "--cross-validate %d: ", folds);
  g_array_append_val(rows, row);
  return PERCEPT_OK;
}

Status validate_fits(const Findings *findings, const Predictors *predictors, int folds,
                     GArray **validations) {
  const Ensemble *ensemble = findings->ensemble;
  const Finding *cells = findings->cells;
  const int count = cell_count(ensemble);
  GArray *rows = *validations = g_array_new(FALSE, FALSE, sizeof(Row));
  g_autofree Candidate *candidates = g_new0(Candidate, count);
  Contest contest = {.candidates = candidates, .count = count, .items = item_count(ensemble)};
  if (findings->human) {
    for (int c = 0; c < count; c++)
      candidates[c] = (Candidate){cells[c].means, cells[c].times.profile.measure};
    TRY(add_contest(rows, "human", contest, folds));
    for (int c = 0; c < count; c++) candidates[c].model = cells[c].rarities;
    if (ensemble->items->frequency) TRY(add_contest(rows, "rarity", contest, folds));
  }
  if (findings->matrices) TRY(validate_matrices(findings, folds, rows));
  for (int p = 0; predictors && p < predictors->count; p++) {
    contest.items = predictors->human->item_count;
    for (int c = 0; c < count; c++)
      candidates[c] = (Candidate){predictors->cells[c].values[p], predictors->human->times};
    TRY(add_contest(rows, predictors->names[p], contest, folds));
  }
  return PERCEPT_OK;
}

void print_validations(const Ensemble *ensemble, const GArray *validations, int folds, bool csv,
                       FILE *out) {
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (guint i = 0; i < validations->len; i++) {
    const Row *row = &g_array_index(validations, Row, i);
    const Validation *result = &row->result;
    sheet_text(sheet, "fit", row->fit);
    cell_add_columns(ensemble, result->best < 0 ? NULL : cell_at(ensemble, result->best), "",
                     sheet);
    sheet_number(sheet, "folds", folds, 0);
    sheet_number(sheet, "n", result->n, 0);
    sheet_number(sheet, "best_correlation", result->best_r, 3);
    add_correlation(sheet, "cross_validated", result->held_out);
    sheet_number(sheet, "chosen_share", result->chosen_share, 2);
    sheet_end_row(sheet);
  }
}
