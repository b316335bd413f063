/* The tables with a row for each cell, or for each item of each cell. */
#include "analysis/tables/tables.h"

void add_for_noun(Sheet *sheet, const Ensemble *ensemble, const char *before, const char *after,
                  double value) {
  g_autofree char *name = g_strconcat(before, item_noun(ensemble), after, NULL);
  sheet_number(sheet, name, value, 0);
}

void add_correlation(Sheet *sheet, const char *stem, Interval r) {
  g_autofree char *name = g_strconcat(stem, "_correlation", NULL);
  sheet_estimate(sheet, name, stem, r.value, r.low, r.high, 3);
}

void add_named(Sheet *sheet, const char *stem, const char *ending, double value, int decimals) {
  g_autofree char *name = g_strconcat(stem, ending, NULL);
  sheet_number(sheet, name, value, decimals);
}

static void add_internal(Sheet *sheet, const char *stem, Internal internal) {
  add_correlation(sheet, stem, (Interval){internal.r, internal.low, internal.high});
}

static void add_agreement(CellRow row, Sheet *sheet) {
  const Findings *all = row.findings;
  const int cell = row.cell;
  const Ensemble *ensemble = all->ensemble;
  const Finding *found = &all->cells[cell];
  const Agreement *agreement = &found->agreement;
  sheet_number(sheet, "runs", cell_runs(cell_at(ensemble, cell)), 0);
  add_internal(sheet, "internal", agreement->internal);
  if (ensemble->items->control) {
    add_internal(sheet, "internal_partial", agreement->beyond_control);
    sheet_number(sheet, "internal_partial_pairs", agreement->beyond_control.pairs, 0);
  }
  sheet_number(sheet, "reliability", agreement->means.reliability, 3);
  sheet_number(sheet, "runs_to_stabilise", agreement->means.runs_to_stabilise, 0);
  add_for_noun(sheet, ensemble, "", "s", found->valued);
  add_for_noun(sheet, ensemble, "silent_", "s", found->silent);
  add_for_noun(sheet, ensemble, "sometimes_silent_", "s", found->sometimes_silent);
  sheet_number(sheet, "pairs", agreement->internal.pairs, 0);
  sheet_number(sheet, "excluded_pairs", agreement->internal.excluded_pairs, 0);
  add_for_noun(sheet, ensemble, "common_", "s", all->common_count);
  sheet_number(sheet, "internal_correlation_common", agreement->internal_common, 3);
  if (ensemble->items->frequency)
    sheet_number(sheet, "frequency_correlation", found->frequency_correlation, 3);
}

/* The groups of people's times for letters; 1 without them. */
static int group_count(const Findings *self) {
  return self->letter_fits ? self->joins->people->groups.rows.count : 1;
}

static void print_topics(const Findings *self, const Topic *topics, guint count, bool csv,
                         FILE *out) {
  const bool once = !csv && topics->same_for_all;
  const bool by_group = self->letter_fits && (csv || topics->by_group);
  const int groups = by_group ? group_count(self) : 1;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int row = 0; row < (once ? 1 : cell_count(self->ensemble) * groups); row++) {
    if (by_group)
      join_add_columns(self->joins, &self->joins->joins[row], sheet);
    else if (!once)
      cell_add_columns(self->ensemble, cell_at(self->ensemble, row), "", sheet);
    for (guint t = 0; t < count; t++) topics[t].add((CellRow){self, row / groups, row}, sheet);
    sheet_end_row(sheet);
  }
}

void print_cells(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  const char *const transformed[] = {"", "log ", "ranks of "};
  g_autofree char *title = g_strdup_printf("Agreement between runs on %s%s, with 95%% intervals",
                                           transformed[ensemble->transform], ensemble->measure);
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Topic));
  const Topic agreement = {title, add_agreement};
  if (csv) add_topic(list, agreement);
  if (self->letter_fits) list_time_topics(self->joins, list);
  if (self->matrices) list_matrix_topics(self->matrices, csv, list);
  if (!csv) add_topic(list, agreement);
  const Topic *topics = (const Topic *)list->data;
  if (csv) print_topics(self, topics, list->len, true, out);
  for (guint t = 0; !csv && t < list->len; t++) {
    fprintf(out, "%s%s\n", t ? "\n" : "", topics[t].title);
    print_topics(self, &topics[t], 1, false, out);
  }
}

static void add_item(const Findings *self, const Finding *found, int item, Sheet *sheet) {
  const Ensemble *ensemble = self->ensemble;
  const Interval mean = interval_of_mean(found->spreads[item]);
  const char *label = ensemble->items->label;
  sheet_text(sheet, label && ensemble->items->spelling ? label : item_noun(ensemble),
             item_labels(ensemble)[item]);
  sheet_number(sheet, "runs", found->spreads[item].n, 0);
  add_interval(sheet, ensemble->measure, mean, 2);
  add_named(sheet, ensemble->measure, "_sd", found->spreads[item].deviation, 2);
  if (ensemble->items->frequency && !g_str_equal(ensemble->items->frequency, ensemble->measure))
    sheet_number(sheet, ensemble->items->frequency, exp(-found->rarities[item]), 5);
}

static void add_people(const Join *join, int item, Sheet *sheet) {
  sheet_number(sheet, "human", join->measure[item], 2);
  if (!join->delayed) return;
  sheet_number(sheet, "immediate", join->times[item], 2);
  sheet_number(sheet, "delayed", join->delayed[item], 2);
}

void print_items(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  const int groups = group_count(self);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int row = 0; row < cell_count(ensemble) * groups; row++) {
    const Cell *cell = cell_at(ensemble, row / groups);
    const Join *join = self->letter_fits ? &self->joins->joins[row] : NULL;
    for (int item = 0; item < item_count(ensemble); item++) {
      if (ensemble->items->label && !cell_showings(ensemble, cell, item)) continue;
      if (join)
        join_add_columns(self->joins, join, sheet);
      else
        cell_add_columns(ensemble, cell, "", sheet);
      add_item(self, &self->cells[row / groups], item, sheet);
      if (join) add_people(join, item, sheet);
      sheet_end_row(sheet);
    }
  }
}
