/* The points behind the fits to people, for scatter plots. */
#include <math.h>

#include "analysis/tables/tables.h"
#include "stats/moments.h"

void print_matched(const Predictors *self, bool csv, FILE *out) {
  const Human *human = self->human;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int c = 0; c < cell_count(self->ensemble); c++)
    for (int i = 0; i < human->item_count; i++) {
      const Predictions *cell = &self->cells[c];
      bool any = false;
      for (int p = 0; p < self->count; p++) any |= !isnan(cell->values[p][i]);
      if (!any) continue;
      cell_add_columns(self->ensemble, cell_at(self->ensemble, c), "", sheet);
      sheet_text(sheet, item_noun(self->ensemble), human->items->pdata[i]);
      sheet_end_labels(sheet);
      sheet_number(sheet, "human", human->times[i], 2);
      for (int p = 0; p < self->count; p++)
        sheet_number(sheet, self->names[p], cell->values[p][i], 2);
      sheet_end_row(sheet);
    }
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

void add_line(Sheet *sheet, const double *model, const double *human, int count) {
  Moments sums = {0};
  for (int i = 0; model && i < count; i++)
    if (!isnan(model[i]) && !isnan(human[i])) moments_add(&sums, 1, moments_of(model[i], human[i]));
  const double slope = isnan(moments_r(sums)) ? NAN
                                              : (sums.n * sums.xy - sums.x * sums.y) /
                                                    (sums.n * sums.xx - sums.x * sums.x);
  sheet_number(sheet, "human_slope", slope, 3);
  sheet_number(sheet, "human_intercept", (sums.y - slope * sums.x) / sums.n, 3);
}
