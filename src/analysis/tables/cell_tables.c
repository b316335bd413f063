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

static void add_times(CellRow row, Sheet *sheet) {
  const Findings *all = row.findings;
  const int cell = row.cell;
  const TimesFit *fit = &all->cells[cell].times;
  sheet_number(sheet, "human_n", fit->linear.n, 0);
  add_correlation(sheet, "human", interval_of(fit->linear));
  sheet_number(sheet, "human_p", fit->linear.p, 4);
  sheet_number(sheet, "human_p_holm", fit->p_holm, 4);
  sheet_estimate(sheet, "human_spearman", "human_spearman", fit->ranks.r, fit->ranks.low,
                 fit->ranks.high, 3);
  sheet_number(sheet, "human_spearman_p", fit->ranks.p, 4);
  sheet_number(sheet, "human_n_common", fit->common.n, 0);
  sheet_number(sheet, "human_correlation_common", fit->common.r, 3);
  sheet_number(sheet, "noise_ceiling", fit->profile.noise_ceiling, 3);
  add_line(sheet, all->cells[cell].means, fit->profile.measure, item_count(all->ensemble));
}

static void add_frequency(CellRow row, Sheet *sheet) {
  const Findings *all = row.findings;
  const int cell = row.cell;
  const TimesFit *fit = &all->cells[cell].times;
  sheet_number(sheet, "partial_n", fit->partial.n, 0);
  add_correlation(sheet, "partial", interval_of(fit->partial));
  sheet_number(sheet, "partial_p", fit->partial.p, 4);
  sheet_number(sheet, "rarity_correlation", fit->against_frequency.r_second, 3);
  sheet_number(sheet, "beats_frequency_t", fit->against_frequency.t, 2);
  sheet_number(sheet, "beats_frequency_p", fit->against_frequency.p, 4);
  sheet_number(sheet, "beats_frequency_p_holm", fit->comparison_p_holm, 4);
}

static void print_topics(const Findings *self, const Topic *topics, guint count, bool csv,
                         FILE *out) {
  const bool once = !csv && topics->same_for_all;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int c = 0; c < (once ? 1 : cell_count(self->ensemble)); c++) {
    if (!once) cell_add_columns(self->ensemble, cell_at(self->ensemble, c), "", sheet);
    for (guint t = 0; t < count; t++) topics[t].add((CellRow){self, c}, sheet);
    sheet_end_row(sheet);
  }
}

void print_cells(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  const char *const transformed[] = {"", "log ", "ranks of "};
  g_autofree char *first_title =
      g_strdup_printf("Agreement between runs on %s%s, with 95%% intervals",
                      transformed[ensemble->transform], ensemble->measure);
  g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Topic));
  add_topic(list, (Topic){first_title, add_agreement});
  if (self->human) add_topic(list, (Topic){"The mean over runs against human times", add_times});
  if (self->human && ensemble->items->frequency)
    add_topic(
        list,
        (Topic){"Beyond log frequency: the partial correlation, and the model against rarity alone",
                add_frequency});
  if (self->matrices) list_matrix_topics(self->matrices, list);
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
  const HumanProfile *people = &found->times.profile;
  const char *label = ensemble->items->label;
  sheet_text(sheet, label ? label : item_noun(ensemble), item_labels(ensemble)[item]);
  sheet_number(sheet, "runs", found->spreads[item].n, 0);
  sheet_estimate(sheet, ensemble->measure, ensemble->measure, mean.value, mean.low, mean.high, 2);
  add_named(sheet, ensemble->measure, "_sd", found->spreads[item].deviation, 2);
  if (ensemble->items->frequency && !g_str_equal(ensemble->items->frequency, ensemble->measure))
    sheet_number(sheet, ensemble->items->frequency, exp(-found->rarities[item]), 5);
  if (self->human) sheet_number(sheet, "human", people->measure[item], 2);
  if (people->delayed) sheet_number(sheet, "immediate", people->times[item], 2);
  if (people->delayed) sheet_number(sheet, "delayed", people->delayed[item], 2);
}

void print_items(const Findings *self, bool csv, FILE *out) {
  const Ensemble *ensemble = self->ensemble;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int c = 0; c < cell_count(ensemble); c++)
    for (int item = 0; item < item_count(ensemble); item++) {
      const Cell *cell = cell_at(ensemble, c);
      if (ensemble->items->label && !cell_showings(ensemble, cell, item)) continue;
      cell_add_columns(ensemble, cell, "", sheet);
      add_item(self, &self->cells[c], item, sheet);
      sheet_end_row(sheet);
    }
}
