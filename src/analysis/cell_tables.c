/* The tables with a row for each cell, or for each letter of each cell. */
#include <math.h>

#include "analysis/findings.h"

/* A CSV names each column in full; on a screen, the table's title carries the context. */
typedef struct {
  Sheet *sheet;
  bool csv;
} Row;

static void add(Row row, const char *name, const char *short_name, double value, int decimals) {
  if (row.csv || short_name) sheet_number(row.sheet, row.csv ? name : short_name, value, decimals);
}

static void add_reliability(const Findings *all, const Cell *cell, const Finding *f, Row row) {
  add(row, "runs", "runs", cell_runs(cell), 0);
  add(row, "internal_correlation", "internal_r", f->internal.r, 3);
  add(row, "internal_low", "low", f->internal.low, 3);
  add(row, "internal_high", "high", f->internal.high, 3);
  add(row, "reliability", "reliability",
      ensemble_reliability(f->internal.r, f->internal.usable_runs), 3);
  add(row, "runs_to_stabilise", "runs_needed", runs_to_stabilise(f->internal.r), 0);
  add(row, "letters", "letters", f->letters, 0);
  add(row, "silent_letters", "silent", item_count(all->ensemble) - f->letters, 0);
  add(row, "sometimes_silent_letters", "sometimes", f->sometimes_silent, 0);
  add(row, "pairs", NULL, f->internal.pairs, 0);
  add(row, "excluded_pairs", "excluded_pairs", f->internal.excluded_pairs, 0);
  add(row, "common_letters", NULL, all->common_letters, 0);
  add(row, "internal_correlation_common", "common_r", f->internal_common, 3);
  add(row, "frequency_correlation", "frequency_r", f->frequency_correlation, 3);
}

static void add_human(const Findings *all G_GNUC_UNUSED, const Cell *cell G_GNUC_UNUSED,
                      const Finding *f, Row row) {
  add(row, "human_n", "n", f->human.n, 0);
  add(row, "human_correlation", "r", f->human.r, 3);
  add(row, "human_low", "low", f->human.low, 3);
  add(row, "human_high", "high", f->human.high, 3);
  add(row, "human_p", "p", f->human.p, 4);
  add(row, "human_p_holm", "p_holm", f->human_p_holm, 4);
  add(row, "human_spearman", "spearman", f->ranks.r, 3);
  add(row, "human_spearman_low", NULL, f->ranks.low, 3);
  add(row, "human_spearman_high", NULL, f->ranks.high, 3);
  add(row, "human_spearman_p", "spearman_p", f->ranks.p, 4);
  add(row, "human_correlation_common", "common_r", f->human_common, 3);
  add(row, "noise_ceiling", "ceiling", f->profile.noise_ceiling, 3);
}

static void add_frequency(const Findings *all G_GNUC_UNUSED, const Cell *cell G_GNUC_UNUSED,
                          const Finding *f, Row row) {
  add(row, "partial_correlation", "partial_r", f->partial.r, 3);
  add(row, "partial_low", "low", f->partial.low, 3);
  add(row, "partial_high", "high", f->partial.high, 3);
  add(row, "partial_p", "partial_p", f->partial.p, 4);
  add(row, "rarity_correlation", "rarity_r", f->against_frequency.r_second, 3);
  add(row, "beats_frequency_t", "t", f->against_frequency.t, 2);
  add(row, "beats_frequency_p", "p", f->against_frequency.p, 4);
  add(row, "beats_frequency_p_holm", "p_holm", f->comparison_p_holm, 4);
}

static void add_distances(const Findings *all G_GNUC_UNUSED, const Cell *cell G_GNUC_UNUSED,
                          const Finding *f, Row row) {
  add(row, "letter_pairs", "pairs", f->hidden.n, 0);
  add(row, "hidden_correlation", "hidden_r", f->hidden.r, 3);
  add(row, "hidden_spearman", "hidden_spearman", f->hidden_ranks.r, 3);
  add(row, "pixel_correlation", "pixel_r", f->pixels.r, 3);
  add(row, "pixel_spearman", "pixel_spearman", f->pixel_ranks.r, 3);
}

void findings_print_cells(const Findings *self, bool csv, FILE *out) {
  const struct {
    bool shown;
    const char *title;
    void (*add)(const Findings *, const Cell *, const Finding *, Row);
  } parts[] = {
      {true, "Agreement between runs, with 95% intervals", add_reliability},
      {self->human, "\nMean model time against human time", add_human},
      {self->human,
       "\nBeyond log frequency: the partial correlation, and the model against rarity alone",
       add_frequency},
      {self->dissimilarities, "\nDistances between letters against human dissimilarities",
       add_distances}};
  const size_t count = G_N_ELEMENTS(parts);
  for (size_t first = 0; first < (csv ? 1 : count); first++) {
    if (!parts[first].shown) continue;
    if (!csv) fprintf(out, "%s\n", parts[first].title);
    g_autoptr(Sheet) sheet = sheet_create(out, csv);
    for (int c = 0; c < cell_count(self->ensemble); c++) {
      const Cell *cell = cell_at(self->ensemble, c);
      cell_add_columns(self->ensemble, cell, "", sheet);
      for (size_t p = first; p < (csv ? count : first + 1); p++)
        if (parts[p].shown) parts[p].add(self, cell, &self->cells[c], (Row){sheet, csv});
      sheet_end_row(sheet);
    }
  }
}

void findings_print_letters(const Findings *self, bool csv, FILE *out) {
  const int items = item_count(self->ensemble);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (int c = 0; c < cell_count(self->ensemble); c++)
    for (int i = 0; i < items; i++) {
      const Cell *cell = cell_at(self->ensemble, c);
      const Finding *f = &self->cells[c];
      const Spread spread = spread_of(cell_times(cell) + i, cell_runs(cell), items);
      cell_add_columns(self->ensemble, cell, "", sheet);
      sheet_text(sheet, "letter", item_labels(self->ensemble)[i]);
      sheet_number(sheet, "runs", spread.n, 0);
      sheet_number(sheet, "rt", spread.mean, 2);
      sheet_number(sheet, "rt_sd", spread.deviation, 2);
      sheet_number(sheet, "letter_frequency", exp(f->log_frequencies[i]), 5);
      if (self->human) sheet_number(sheet, "human", f->profile.measure[i], 2);
      if (f->profile.delayed) sheet_number(sheet, "immediate", f->profile.times[i], 2);
      if (f->profile.delayed) sheet_number(sheet, "delayed", f->profile.delayed[i], 2);
      sheet_end_row(sheet);
    }
}
