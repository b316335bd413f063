#include "analysis/tables/contrasts.h"

#include <math.h>

#include "analysis/tables/contrast_rows.h"
#include "analysis/tables/tidy.h"
#include "kernels/dispatch.h"
#include "stats/interval.h"

enum { MODEL, IDEAL, LISTENERS };

/* What one run gives for one listener and contrast. */
typedef struct {
  double sides[SIDES], effect;
  double rows, share_missing;
} Outcome;
enum { OUTCOME_VALUES = sizeof(Outcome) / sizeof(double) };

/* The same over a cell's runs. */
typedef struct {
  Interval effect;
  Outcome mean;
  int runs; /* with an effect */
} Pooled;

typedef struct {
  int cell;
  const Contrast *contrast;
  Pooled of[LISTENERS];
} Finding;

/* What all runs so far have shown of a contrast. */
typedef struct {
  bool has_rows[SIDES];
  bool outside_shares;         /* some value is under 0 or over 1 */
  GArray *outcomes[LISTENERS]; /* of the cell in hand, for each run that has its rows */
} Tally;

typedef struct {
  Results *results;
  ContrastList list;
  ContrastRows *rows[2]; /* by `of_steps`; NULL if no contrast needs them */
  Tally *tallies;
  int cell;
  GArray *findings;
} Analysis;

static void analysis_clear(Analysis *self) {
  for (guint c = 0; self->tallies && c < self->list.contrasts->len; c++)
    for (int listener = 0; listener < LISTENERS; listener++)
      g_array_unref(self->tallies[c].outcomes[listener]);
  g_free(self->tallies);
  contrast_rows_destroy(self->rows[false]);
  contrast_rows_destroy(self->rows[true]);
  contrast_list_clear(&self->list);
  g_array_unref(self->findings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

static Outcome outcome_of(const Contrast *contrast, Column values, GArray *const rows[SIDES],
                          Tally *tally) {
  Outcome outcome = {.sides = {NAN, NAN}};
  double missing = 0;
  for (int side = 0; side <= contrast->has_sides; side++) {
    double sum = 0, count = 0;
    for (guint i = 0; i < rows[side]->len; i++) {
      double value = column_number(&values, g_array_index(rows[side], size_t, i));
      if (contrast->logarithm) value = log(value);
      if (!isfinite(value)) continue;
      sum += value;
      count++;
      tally->outside_shares |= value < 0 || value > 1;
    }
    outcome.sides[side] = sum / count;
    outcome.rows += rows[side]->len;
    missing += rows[side]->len - count;
  }
  outcome.effect = outcome.sides[0] - (contrast->has_sides ? outcome.sides[1] : 0);
  outcome.share_missing = missing / outcome.rows;
  return outcome;
}

static void add_run(Analysis *self, guint index, const Bundle *record) {
  const Contrast *contrast = contrast_at(&self->list, index);
  Tally *tally = &self->tallies[index];
  g_autoptr(GArray) first = contrast_rows_choose(self->rows[contrast->of_steps], contrast, 0);
  g_autoptr(GArray) second = contrast_rows_choose(self->rows[contrast->of_steps], contrast, 1);
  tally->has_rows[0] |= first->len > 0;
  tally->has_rows[1] |= second->len > 0;
  if (!first->len || !second->len) return;
  const Output *outputs[LISTENERS] = {contrast->output, contrast->ideal};
  for (int listener = 0; listener < LISTENERS && outputs[listener]; listener++) {
    const Outcome outcome = outcome_of(contrast, column_of_record(record, outputs[listener]),
                                       (GArray *[]){first, second}, tally);
    g_array_append_val(tally->outcomes[listener], outcome);
  }
}

/* The interval of a share is cut to 0 and 1, and that of a difference of shares to -1 and 1. */
static Pooled pool_runs(const GArray *outcomes, double least, double most) {
  static const Outcome NONE = {{NAN, NAN}, NAN, NAN, NAN};
  const Outcome *runs = outcomes->len ? (const Outcome *)outcomes->data : &NONE;
  const int count = (int)outcomes->len;
  const Spread effect = spread_of(&runs->effect, count, OUTCOME_VALUES);
  const Interval mean = interval_of_mean(effect);
  return (Pooled){
      .effect = {mean.value, CLAMP(mean.low, least, most), CLAMP(mean.high, least, most)},
      .mean = {.sides = {spread_of(&runs->sides[0], count, OUTCOME_VALUES).mean,
                         spread_of(&runs->sides[1], count, OUTCOME_VALUES).mean},
               .rows = spread_of(&runs->rows, count, OUTCOME_VALUES).mean,
               .share_missing = spread_of(&runs->share_missing, count, OUTCOME_VALUES).mean},
      .runs = effect.n};
}

/* A contrast whose rows the cell lacks is left out of it. */
static void end_cell(Analysis *self) {
  for (guint c = 0; c < self->list.contrasts->len; c++) {
    Tally *tally = &self->tallies[c];
    if (!tally->outcomes[MODEL]->len) continue;
    Finding finding = {.cell = self->cell, .contrast = contrast_at(&self->list, c)};
    const bool share = !tally->outside_shares && !finding.contrast->logarithm &&
                       g_strcmp0(finding.contrast->output->units, "1") == 0;
    const double most = share ? 1 : INFINITY;
    const double least = share && !finding.contrast->has_sides ? 0 : -most;
    for (int listener = 0; listener < LISTENERS; listener++) {
      finding.of[listener] = pool_runs(tally->outcomes[listener], least, most);
      g_array_set_size(tally->outcomes[listener], 0);
    }
    g_array_append_val(self->findings, finding);
  }
}

static Status add_record(int job, const Bundle *record, void *context) {
  Analysis *self = context;
  const int cell = job / design_runs(self->results->study);
  if (cell != self->cell) end_cell(self);
  for (int of_steps = 0; of_steps <= 1; of_steps++) {
    if (!self->rows[of_steps]) continue;
    if (cell != self->cell) contrast_rows_start_cell(self->rows[of_steps], cell);
    contrast_rows_read(self->rows[of_steps], record);
  }
  self->cell = cell;
  for (guint c = 0; c < self->list.contrasts->len; c++) add_run(self, c, record);
  return PERCEPT_OK;
}

static Status follow_runs(Analysis *self) {
  const guint count = self->list.contrasts->len;
  g_autoptr(GPtrArray) needed = g_ptr_array_new();
  self->tallies = g_new0(Tally, count);
  for (guint c = 0; c < count; c++)
    for (int listener = 0; listener < LISTENERS; listener++)
      self->tallies[c].outcomes[listener] = g_array_new(FALSE, FALSE, sizeof(Outcome));
  for (guint c = 0; c < count; c++) {
    const Contrast *contrast = contrast_at(&self->list, c);
    g_ptr_array_add(needed, (char *)contrast->output->name);
    if (contrast->ideal) g_ptr_array_add(needed, (char *)contrast->ideal->name);
    ContrastRows **rows = &self->rows[contrast->of_steps];
    if (*rows) continue;
    TRY(contrast_rows_create(self->results, &self->list, contrast->of_steps, rows));
    contrast_rows_need(*rows, needed);
  }
  g_ptr_array_add(needed, NULL);
  TRY(results_each_record(self->results, (const char *const *)needed->pdata, add_record, self));
  end_cell(self);
  return PERCEPT_OK;
}

static Status check_rows(const Analysis *self, guint index) {
  const Contrast *contrast = contrast_at(&self->list, index);
  const Table *table = self->list.table;
  const int side = self->tallies[index].has_rows[0];
  if (self->tallies[index].has_rows[side]) return PERCEPT_OK;
  g_autoptr(GString) wanted = g_string_new(NULL);
  for (guint i = 0; i < contrast->restrictions->len; i++) {
    const Restriction *restriction = &g_array_index(contrast->restrictions, Restriction, i);
    g_string_append_printf(wanted, " %s %s '%s'", i ? "and" : "with",
                           table->header[restriction->column], restriction->values[side]);
  }
  return BAD_INPUT("%s:%d: no finished run of %s has %s%s", table->path, contrast->line,
                   self->results->path, contrast->of_steps ? "steps" : "trials", wanted->str);
}

/* The effects come first, and then what they were made of. */
static void add_effects(Sheet *sheet, const Finding *finding, int listeners) {
  static const struct {
    const char *effect, *first, *second, *missing;
  } NAMES[LISTENERS] = {{"model", "first", "second", "share_missing"},
                        {"ideal", "ideal_first", "ideal_second", "ideal_share_missing"}};
  for (int listener = 0; listener < listeners; listener++) {
    const Interval effect = finding->of[listener].effect;
    const char *name = NAMES[listener].effect;
    sheet_estimate(sheet, name, name, effect.value, effect.low, effect.high, 3);
  }
  sheet_number(sheet, "runs", finding->of[MODEL].runs, 0);
  sheet_number(sheet, "rows", finding->of[MODEL].mean.rows, 0);
  for (int listener = 0; listener < listeners; listener++) {
    const Outcome *mean = &finding->of[listener].mean;
    sheet_number(sheet, NAMES[listener].first, mean->sides[0], 3);
    sheet_number(sheet, NAMES[listener].second, mean->sides[1], 3);
    sheet_number(sheet, NAMES[listener].missing, mean->share_missing, 3);
  }
}

Status contrasts_print(Results *results, const char *path, const char *encoding, bool csv,
                       FILE *out) {
  g_auto(Analysis) self = {
      .results = results, .cell = -1, .findings = g_array_new(FALSE, FALSE, sizeof(Finding))};
  TRY(tidy_check_table(results, "trials"));
  TRY(kernels_select(NULL));
  TRY(contrast_list_read(results, path, (Encoding){encoding, "--encoding"}, &self.list));
  TRY(follow_runs(&self));
  bool has_ideal = false;
  for (guint c = 0; c < self.list.contrasts->len; c++) {
    TRY(check_rows(&self, c));
    has_ideal |= contrast_at(&self.list, c)->ideal != NULL;
  }
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (guint f = 0; f < self.findings->len; f++) {
    const Finding *finding = &g_array_index(self.findings, Finding, f);
    design_add_columns(results->study, finding->cell, sheet);
    sheet_text(sheet, "effect", finding->contrast->effect);
    sheet_end_labels(sheet);
    sheet_text(sheet, "measure", finding->contrast->measure);
    add_effects(sheet, finding, has_ideal ? LISTENERS : 1);
    sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}
