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
