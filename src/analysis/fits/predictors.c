#include "analysis/tables/tables.h"
#include "base/text.h"

/* An item of the model that has the spelling of one of the people's. */
typedef struct {
  int item, human_item;
} Match;

static GArray *match_spellings(const Ensemble *ensemble, const Cell *cell, const TextIndex *known) {
  GArray *matches = g_array_new(FALSE, FALSE, sizeof(Match));
  for (int item = 0; item < item_count(ensemble); item++) {
    if (!cell_showings(ensemble, cell, item)) continue;
    const char *const label[] = {item_labels(ensemble)[item], NULL};
    const char *const *names = cell_item_names(cell, item);
    for (const char *const *name = names ? names : label; *name; name++) {
      g_autofree char *folded = text_fold(*name);
      const Match match = {item, text_index_find(known, folded)};
      if (match.human_item >= 0) g_array_append_val(matches, match);
    }
  }
  return matches;
}

static double *line_up(const Predictors *self, const Cell *cell, const GArray *matches,
                       const char *name) {
  const int items = item_count(self->ensemble), count = self->human->item_count;
  g_autofree double *runs = g_new0(double, items + 1);
  g_autofree double *means = NULL;
  if (g_strcmp0(name, self->ensemble->measure) == 0) {
    g_autofree Spread *spreads = run_values_spreads(cell->values, items);
    means = spread_means(spreads, items);
    for (int i = 0; i < items; i++) runs[i] = spreads[i].n;
  } else {
    means = cell_means(cell, name, items, runs);
  }
  double *sums = g_new0(double, count + 1);
  g_autofree double *weights = g_new0(double, count + 1);
  for (guint m = 0; means && m < matches->len; m++) {
    const Match match = g_array_index(matches, Match, m);
    if (runs[match.item] == 0) continue;
    sums[match.human_item] += means[match.item] * runs[match.item];
    weights[match.human_item] += runs[match.item];
  }
  for (int i = 0; i < count; i++) sums[i] = weights[i] > 0 ? sums[i] / weights[i] : NAN;
  return sums;
}

static Predictions predict(const Predictors *self, const Cell *cell, const TextIndex *known) {
  const Items *items = self->ensemble->items;
  const Human *human = self->human;
  g_autoptr(GArray) matches = match_spellings(self->ensemble, cell, known);
  Predictions found = {.lengths = line_up(self, cell, matches, items->length),
                       .log_frequencies = line_up(self, cell, matches, items->frequency)};
  for (int p = 0; p < self->count; p++)
    found.values[p] = line_up(self, cell, matches, self->names[p]);
  for (int i = 0; i < human->item_count; i++)
    found.log_frequencies[i] =
        log1p(human->frequencies ? human->frequencies[i] : found.log_frequencies[i]);
  g_autofree bool *counted = g_new0(bool, human->item_count + 1);
  for (guint m = 0; m < matches->len; m++) {
    const int item = g_array_index(matches, Match, m).human_item;
    found.matched += !counted[item];
    counted[item] = true;
  }
  return found;
}

Status predictors_create(const Ensemble *ensemble, const Human *human, bool measure_alone,
                         Predictors **created) {
  Predictors *self = *created = g_new(Predictors, 1);
  *self = (Predictors){
      .ensemble = ensemble, .human = human, .cells = g_new0(Predictions, cell_count(ensemble))};
  for (const char *const *name = ensemble->items->predictors; !measure_alone && *name; name++)
    self->names[self->count++] = *name;
  if (!self->count) self->names[self->count++] = ensemble->measure;
  g_autoptr(TextIndex) known = human_folded_items(human);
  int matched = 0;
  for (int c = 0; c < cell_count(ensemble); c++) {
    self->cells[c] = predict(self, cell_at(ensemble, c), known);
    matched = MAX(matched, self->cells[c].matched);
  }
  REQUIRE(matched, "none of the %ss in %s is in the results", item_noun(ensemble), human->path);
  return PERCEPT_OK;
}

void predictors_destroy(Predictors *self) {
  if (!self) return;
  for (Predictions *cell = self->cells; cell < self->cells + cell_count(self->ensemble); cell++) {
    for (int p = 0; p < self->count; p++) g_free(cell->values[p]);
    g_free(cell->lengths);
    g_free(cell->log_frequencies);
  }
  g_free(self->cells);
  g_free(self);
}

/* The items for which a predictor has a value in every cell that has any. */
static bool *common_items(const Predictors *self, int predictor) {
  const int count = self->human->item_count;
  bool *common = memset(g_new(bool, count + 1), true, count);
  for (int c = 0; c < cell_count(self->ensemble); c++) {
    const double *values = self->cells[c].values[predictor];
    if (!spread_of(values, count, 1).n) continue;
    for (int i = 0; i < count; i++) common[i] &= !isnan(values[i]);
  }
  return common;
}

static void add_fit(const Predictors *self, const Predictions *cell, int predictor,
                    const bool *common, Sheet *sheet) {
  const int count = self->human->item_count;
  const double *values = cell->values[predictor], *times = self->human->times;
  const bool by_length = spread_of(cell->lengths, count, 1).n;
  const bool by_frequency = spread_of(cell->log_frequencies, count, 1).n;
  const double *controls[] = {by_length ? cell->lengths : cell->log_frequencies,
                              cell->log_frequencies};
  const int control_count = by_length + by_frequency;
  const char *const control_names[2][2] = {{"none", "frequency"},
                                           {"length", "length and frequency"}};
  g_autofree double *shared = values_where(values, common, count);
  const Correlation plain = pearson(values, times, count),
                    on_common = pearson(shared, times, count);
  const Correlation partial = partial_correlation(values, times, controls, control_count, count);
  add_for_noun(sheet, self->ensemble, "matched_", "s", cell->matched);
  sheet_number(sheet, "n", plain.n, 0);
  add_correlation(sheet, "human", interval_of(plain));
  sheet_number(sheet, "p", plain.p, 4);
  add_line(sheet, values, times, count);
  sheet_text(sheet, "controls", control_names[by_length][by_frequency]);
  sheet_number(sheet, "partial_n", partial.n, 0);
  add_correlation(sheet, "partial", interval_of(partial));
  sheet_number(sheet, "partial_p", partial.p, 4);
  sheet_number(sheet, "n_common", on_common.n, 0);
  sheet_number(sheet, "human_correlation_common", on_common.r, 3);
  sheet_number(sheet, "partial_correlation_common",
               partial_correlation(shared, times, controls, control_count, count).r, 3);
}

void print_predictors(const Predictors *self, bool csv, FILE *out) {
  g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func(g_free);
  for (int p = 0; p < self->count; p++) g_ptr_array_add(common, common_items(self, p));
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int c = 0; c < cell_count(self->ensemble); c++)
    for (int p = 0; p < self->count; p++) {
      cell_add_columns(self->ensemble, cell_at(self->ensemble, c), "", sheet);
      sheet_text(sheet, "predictor", self->names[p]);
      sheet_end_labels(sheet);
      add_fit(self, &self->cells[c], p, common->pdata[p], sheet);
      sheet_end_row(sheet);
    }
}
