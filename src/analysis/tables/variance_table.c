/* Each factor's eta squared: the share of the sum of squares that lies between its levels. Factors
   that divide the cells alike cannot be told apart, and get one row. A factor that is not crossed
   with some others gets only the share that it adds to theirs. */
#include "analysis/runs/grouping.h"
#include "analysis/tables/tables.h"

typedef struct {
  GString *name;
  Grouping cells;
} Factor;

static void factor_clear(void *factor) {
  g_string_free(((Factor *)factor)->name, TRUE);
  grouping_clear(&((Factor *)factor)->cells);
}

static Grouping group_cells(const Ensemble *ensemble, guint factor) {
  Grouping cells = grouping_whole(cell_count(ensemble));
  g_autoptr(TextIndex) levels = text_index_create();
  for (int c = 0; c < cells.rows; c++)
    cells.of_row[c] = text_index_add(levels, cell_at(ensemble, c)->levels[factor]);
  cells.count = text_index_count(levels);
  return cells;
}

static bool determines(const Grouping *one, const Grouping *other) {
  return grouping_combinations(one, other) == one->count;
}

/* A setting stands for the keys that it determines. */
static GArray *list_factors(const Ensemble *ensemble) {
  GArray *factors = g_array_new(FALSE, FALSE, sizeof(Factor));
  g_array_set_clear_func(factors, factor_clear);
  guint setting = 0;
  const bool has_setting =
      g_ptr_array_find_with_equal_func(ensemble->factors, SETTING_COLUMN, g_str_equal, &setting);
  g_auto(Grouping) settings = has_setting ? group_cells(ensemble, setting) : (Grouping){0};
  for (guint f = 0; f < ensemble->factors->len; f++) {
    g_auto(Grouping) cells = group_cells(ensemble, f);
    if (has_setting && f != setting && determines(&settings, &cells)) continue;
    Factor *twin = NULL;
    for (guint i = 0; i < factors->len && !twin; i++) {
      Factor *other = &g_array_index(factors, Factor, i);
      if (cells.count > 1 && other->cells.count == cells.count && determines(&other->cells, &cells))
        twin = other;
    }
    if (twin) {
      g_string_append_printf(twin->name, " + %s", (char *)ensemble->factors->pdata[f]);
      continue;
    }
    const Factor factor = {g_string_new(ensemble->factors->pdata[f]), cells};
    g_array_append_val(factors, factor);
    cells.of_row = NULL;
  }
  return factors;
}

/* Every run of the ensemble, cell by cell. */
typedef struct {
  const Findings *findings;
  int count;
  RunEntries *runs;
  int *cell_of;
  double mean, squares; /* of all the values */
} Runs;

static Runs list_runs(const Findings *findings) {
  const Ensemble *ensemble = findings->ensemble;
  Runs all = {.findings = findings};
  for (int c = 0; c < cell_count(ensemble); c++) all.count += cell_runs(cell_at(ensemble, c));
  all.runs = g_new0(RunEntries, all.count + 1);
  all.cell_of = g_new0(int, all.count + 1);
  double sum = 0, values = 0;
  for (int c = 0, at = 0; c < cell_count(ensemble); c++)
    for (int run = 0; run < cell_runs(cell_at(ensemble, c)); run++, at++) {
      all.runs[at] = run_entries(cell_at(ensemble, c)->values, run);
      all.cell_of[at] = c;
      for (int i = 0; i < all.runs[at].count; i++) sum += all.runs[at].values[i];
      values += all.runs[at].count;
    }
  all.mean = sum / values;
  for (int run = 0; run < all.count; run++)
    for (int i = 0; i < all.runs[run].count; i++)
      all.squares += pow(all.runs[run].values[i] - all.mean, 2);
  if (all.squares <= 1e-24 * values * all.mean * all.mean) all.squares = NAN;
  return all;
}

static void runs_clear(Runs *all) {
  g_free(all->runs);
  g_free(all->cell_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runs, runs_clear)

typedef struct {
  double values, values_by_item; /* between the groups; between each group's items too */
  double internal, human;
} Shares;

static Shares share_of_values(const Runs *all, const Grouping *groups) {
  const int items = item_count(all->findings->ensemble);
  g_auto(Members) members = grouping_members(groups);
  g_autofree double *sums = g_new0(double, items + 1);
  g_autofree int *counts = g_new0(int, items + 1);
  g_autofree int *seen = g_new0(int, items + 1);
  double between = 0, between_items = 0;
  for (int group = 0; group < groups->count; group++) {
    int seen_count = 0;
    for (int at = members.starts[group]; at < members.starts[group + 1]; at++) {
      const RunEntries run = all->runs[members.rows[at]];
      for (int i = 0; i < run.count; i++) {
        if (!counts[run.items[i]]) seen[seen_count++] = run.items[i];
        sums[run.items[i]] += run.values[i] - all->mean;
        counts[run.items[i]]++;
      }
    }
    double sum = 0, count = 0;
    for (const int *item = seen; item < seen + seen_count; item++) {
      between_items += sums[*item] * sums[*item] / counts[*item];
      sum += sums[*item];
      count += counts[*item];
      sums[*item] = 0;
      counts[*item] = 0;
    }
    if (count > 0) between += sum * sum / count;
  }
  return (Shares){between / all->squares, between_items / all->squares, NAN, NAN};
}

static double share_between_cells(const double *values, const Grouping *cells) {
  const Spread spread = spread_of(values, cells->rows, 1);
  g_autofree double *sums = g_new0(double, cells->count);
  g_autofree int *counts = g_new0(int, cells->count);
  for (int c = 0; c < cells->rows; c++) {
    if (isnan(values[c])) continue;
    sums[cells->of_row[c]] += values[c] - spread.mean;
    counts[cells->of_row[c]]++;
  }
  double between = 0;
  for (int g = 0; g < cells->count; g++) between += counts[g] ? sums[g] * sums[g] / counts[g] : 0;
  return spread.deviation > 1e-12 ? between / pow(spread.deviation, 2) / (spread.n - 1) : NAN;
}

static Shares shares_of_cells(const Runs *all, const Grouping *cells) {
  g_auto(Grouping) runs = grouping_whole(all->count);
  runs.count = cells->count;
  for (int run = 0; run < all->count; run++) runs.of_row[run] = cells->of_row[all->cell_of[run]];
  Shares shares = share_of_values(all, &runs);
  g_autofree double *internal = g_new0(double, cells->rows);
  g_autofree double *human = g_new0(double, cells->rows);
  for (int c = 0; c < cells->rows; c++) {
    internal[c] = all->findings->cells[c].agreement.internal.r;
    human[c] = all->findings->cells[c].human_correlation;
  }
  shares.internal = share_between_cells(internal, cells);
  shares.human = share_between_cells(human, cells);
  return shares;
}

static Shares shares_of_runs(const Runs *all) {
  const Ensemble *ensemble = all->findings->ensemble;
  g_auto(Grouping) runs = grouping_whole(all->count);
  for (int c = 0, at = 0; c < cell_count(ensemble); c++)
    for (int run = 0; run < cell_runs(cell_at(ensemble, c)); run++, at++) {
      runs.of_row[at] = cell_run_name(cell_at(ensemble, c), run).id;
      runs.count = MAX(runs.count, runs.of_row[at] + 1);
    }
  return share_of_values(all, &runs);
}

static void add_row(const Findings *findings, const char *name, Shares shares, Shares before,
                    const char *confounded, Sheet *sheet) {
  const Ensemble *ensemble = findings->ensemble;
  g_autofree char *with_item = g_strconcat(ensemble->measure, "_with_", item_noun(ensemble), NULL);
  const double alone = shares.values - before.values;
  sheet_text(sheet, "factor", name);
  sheet_number(sheet, ensemble->measure, alone, 3);
  /* Where levels lack different items, the difference can fall below 0. */
  const double by_item = shares.values_by_item - before.values_by_item - alone;
  sheet_number(sheet, with_item, by_item < 0 ? 0 : by_item, 3);
  sheet_number(sheet, "internal_correlation", shares.internal - before.internal, 3);
  if (findings->letter_fits)
    sheet_number(sheet, "human_correlation", shares.human - before.human, 3);
  if (confounded) sheet_text(sheet, "confounded_with", confounded);
  sheet_end_row(sheet);
}

/* Names the factors that some level of this one never meets in full, and divides `cells` by them.
 */
static char *find_confounds(const GArray *factors, guint own, Grouping *cells) {
  const Grouping *levels = &g_array_index(factors, Factor, own).cells;
  GString *names = g_string_new(NULL);
  for (guint f = 0; f < factors->len; f++) {
    const Factor *other = &g_array_index(factors, Factor, f);
    const double crossed = (double)levels->count * other->cells.count;
    if (f == own || grouping_combinations(levels, &other->cells) == crossed) continue;
    g_string_append_printf(names, "%s%s", names->len ? " + " : "", other->name->str);
    grouping_divide(cells, &other->cells);
  }
  return g_string_free(names, FALSE);
}

static bool any_confounded(const GArray *factors, int cell_total) {
  for (guint f = 0; f < factors->len; f++) {
    g_auto(Grouping) cells = grouping_whole(cell_total);
    g_autofree char *names = find_confounds(factors, f, &cells);
    if (names[0]) return true;
  }
  return false;
}

void print_variance(const Findings *self, bool csv, FILE *out) {
  const int cell_total = cell_count(self->ensemble);
  g_autoptr(GArray) factors = list_factors(self->ensemble);
  g_auto(Runs) all = list_runs(self);
  g_auto(Grouping) undivided = grouping_whole(cell_total);
  const Shares base = shares_of_cells(&all, &undivided);
  const char *none = csv || any_confounded(factors, cell_total) ? "" : NULL;
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  for (guint f = 0; f < factors->len; f++) {
    const Factor *factor = &g_array_index(factors, Factor, f);
    g_auto(Grouping) cells = grouping_whole(cell_total);
    g_autofree char *confounds = find_confounds(factors, f, &cells);
    const Shares before = confounds[0] ? shares_of_cells(&all, &cells) : base;
    const int groups_before = cells.count;
    grouping_divide(&cells, &factor->cells);
    const bool hidden = confounds[0] && cells.count == groups_before;
    const Shares shares = hidden ? (Shares){NAN, NAN, NAN, NAN} : shares_of_cells(&all, &cells);
    add_row(self, factor->name->str, shares, before, confounds[0] ? confounds : none, sheet);
  }
  const Shares of_items = {base.values_by_item, NAN, NAN, NAN};
  add_row(self, item_noun(self->ensemble), of_items, base, none, sheet);
  add_row(self, "run", shares_of_runs(&all), base, none, sheet);
}
