#include "analysis/people/fixation_series.h"

#include <math.h>

typedef uint32_t AreaSet;

typedef struct {
  GazeRows in;
  Series *out;
  bool has_zeros;
} Reader;

/* The rows of one series, in order of time. */
typedef struct {
  const int *rows;
  int count;
  AreaSet shown; /* where one of these has no row, nobody looked at it */
} Stretch;

/* The rows of one moment. */
typedef struct {
  double sums[MOST_AREAS];
  int counts[MOST_AREAS], rows_of[MOST_AREAS]; /* values that are there, and rows */
  int seen;                                    /* rows with any value */
} Tally;

/* The area that a row names or, in a wide table, those that it has a value for. */
static AreaSet area_of(const Reader *self, int row) {
  const int *areas = self->in.areas->of_row;
  if (areas) return areas[row] >= 0 ? 1U << areas[row] : 0;
  AreaSet filled = 0;
  for (int c = 0; c < self->in.shares->columns; c++)
    filled |= (AreaSet)!isnan(self->in.shares->values[c][row]) << c;
  return filled;
}

static void tally_add(Tally *tally, const Reader *self, int row) {
  const Shares *shares = self->in.shares;
  const int *areas = self->in.areas->of_row;
  bool seen = false;
  for (int c = 0; c < shares->columns; c++) {
    const double value = shares->values[c][row];
    const int area = areas ? areas[row] : c;
    seen |= !isnan(value);
    if (area < 0) continue;
    tally->rows_of[area]++;
    tally->sums[area] += isnan(value) ? 0 : value;
    tally->counts[area] += !isnan(value);
  }
  tally->seen += seen;
}

static double share_of(const Reader *self, const Tally *tally, int area, AreaSet shown) {
  if (!tally->seen) return NAN;
  if (!tally->rows_of[area]) return shown >> area & 1 ? 0 : NAN;
  const bool labels = gaze_layout(self->in.table) == LAYOUT_LABELS;
  return tally->sums[area] / (labels ? tally->seen : tally->counts[area]);
}

static Status add_moment(Reader *self, double time, const Tally *tally, AreaSet shown) {
  const Areas *areas = self->in.areas;
  REQUIRE(self->out->shares->len < MOST_SHARES,
          "%s: more than the limit of %d shares; narrow the --window, or widen the --bin",
          self->in.table->path, MOST_SHARES);
  g_array_append_val(self->out->times, time);
  for (int role = 0; role < areas->roles.count; role++) {
    double sum = 0, count = 0;
    for (int area = 0; area < areas->count; area++) {
      const double share = areas->serves[role][area] ? share_of(self, tally, area, shown) : NAN;
      sum += isnan(share) ? 0 : share;
      count += !isnan(share);
    }
    g_array_append_vals(self->out->shares, &(double){sum / count}, 1);
  }
  return PERCEPT_OK;
}

/* Tallies the rows that have the time of the one at `first`, and returns where they end. */
static int tally_moment(const Reader *self, Stretch series, int first, Tally *tally) {
  const double *times = self->in.clock->starts;
  int end = first;
  *tally = (Tally){0};
  for (; end < series.count && times[series.rows[end]] == times[series.rows[first]]; end++)
    tally_add(tally, self, series.rows[end]);
  return end;
}

/* Whether the areas' rows are in other proportions than at the series' first moment. */
static bool is_uneven(const Tally *tally, const Tally *first, int areas) {
  int most = 0, first_most = 0;
  for (int area = 0; area < areas; area++) {
    most = MAX(most, tally->rows_of[area]);
    first_most = MAX(first_most, first->rows_of[area]);
  }
  for (int area = 0; most > 1 && area < areas; area++)
    if ((int64_t)tally->rows_of[area] * first_most != (int64_t)first->rows_of[area] * most)
      return true;
  return false;
}

static Status add_instants(Reader *self, Stretch series) {
  const Table *table = self->in.table;
  const GazeLayout layout = gaze_layout(table);
  const int areas = self->in.areas->count;
  Tally tally, opening;
  int moments = 0, mixed = 0;
  tally_moment(self, series, 0, &opening);
  for (int first = 0, end = 0; first < series.count; first = end, moments++) {
    end = tally_moment(self, series, first, &tally);
    REQUIRE(layout != LAYOUT_LONG || self->has_zeros || !is_uneven(&tally, &opening, areas),
            "%s:%d: the roles have unequal numbers of rows at this time, so looks of 0 may be left "
            "out; tell the rows apart with --participant-column, --trial-column or --group-column",
            table->path, table_line(table, series.rows[first]));
    mixed += area_of(self, series.rows[first]) != area_of(self, series.rows[end - 1]);
    TRY(add_moment(self, self->in.clock->starts[series.rows[first]], &tally, series.shown));
  }
  REQUIRE(layout != LAYOUT_LABELS || 2 * mixed <= moments,
          "%s:%d: several pictures have a row at the same time. Name the column of their fixations "
          "with --share-column or, if each row is one look, give --participant-column and "
          "--trial-column",
          table->path, table_line(table, series.rows[0]));
  return PERCEPT_OK;
}

/* What is fixated at each multiple of the bin. Between two fixations it is no picture. */
static Status add_spans(Reader *self, Stretch series) {
  const Table *table = self->in.table;
  const Clock *clock = self->in.clock;
  for (int i = 0; i < series.count; i++) {
    const int row = series.rows[i];
    REQUIRE(clock->ends[row] >= clock->starts[row],
            "%s:%d: the fixation has no end after its start", table->path, table_line(table, row));
    REQUIRE(!i || clock->starts[row] >= clock->ends[series.rows[i - 1]],
            "%s:%d: the fixation overlaps that of line %d; tell their trials apart with "
            "--participant-column and --trial-column",
            table->path, table_line(table, row), table_line(table, series.rows[i - 1]));
  }
  const double from = fmax(clock->from, clock->starts[series.rows[0]]);
  const double to = fmin(clock->to, clock->ends[series.rows[series.count - 1]]);
  REQUIRE(to - from <= MOST_TIMES * clock->bin,
          "%s:%d: the trial is over the limit of %d bins; give --window or a wider --bin",
          table->path, table_line(table, series.rows[0]), MOST_TIMES);
  for (int step = 0, i = 0; step <= (to - from) / clock->bin + 1; step++) {
    const double time = clock_binned(clock, clock_binned(clock, from) + step * clock->bin);
    if (time < from || time > to) continue;
    while (i + 1 < series.count && clock->starts[series.rows[i + 1]] <= time) i++;
    const bool fixating = time <= clock->ends[series.rows[i]];
    Tally tally = {.seen = !fixating};
    if (fixating) tally_add(&tally, self, series.rows[i]);
    TRY(add_moment(self, time, &tally, self->in.areas->of_row ? series.shown : UINT32_MAX));
  }
  return PERCEPT_OK;
}

static int by_time(const void *one, const void *other, void *times) {
  const double a = ((double *)times)[*(const int *)one], b = ((double *)times)[*(const int *)other];
  return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

/* Rows without a time, which must have no looks either, are left off. */
static Status sort_series(const Reader *self, int *rows, int count, Stretch *series) {
  const Table *table = self->in.table;
  double *times = self->in.clock->starts;
  g_qsort_with_data(rows, count, sizeof *rows, by_time, times);
  for (; count && isnan(times[rows[count - 1]]); count--) {
    Tally tally = {0};
    const int row = rows[count - 1];
    tally_add(&tally, self, row);
    REQUIRE(!tally.seen || !area_of(self, row), "%s:%d: the row has no time", table->path,
            table_line(table, row));
  }
  *series = (Stretch){.rows = rows, .count = count};
  for (int i = 0; i < count; i++) series->shown |= area_of(self, rows[i]);
  return PERCEPT_OK;
}

/* Whether some area has rows at only some of the series' moments. */
static bool has_gaps(const Reader *self, Stretch series) {
  const double *times = self->in.clock->starts;
  AreaSet present = 0;
  for (int i = 0; i < series.count; i++) {
    present |= area_of(self, series.rows[i]);
    if (i + 1 < series.count && times[series.rows[i + 1]] == times[series.rows[i]]) continue;
    if (present && present != series.shown) return true;
    present = 0;
  }
  return false;
}

static bool is_of_people(const Table *table) {
  return table_has(table, GAZE_PARTICIPANT) || table_has(table, GAZE_TRIAL);
}

static Status find_omitted_zeros(Reader *self, const Stretch *all) {
  const Table *table = self->in.table;
  const Shares *shares = self->in.shares;
  bool only_ones = true;
  for (int c = 0; c < shares->columns; c++)
    for (int row = 0; row < table->rows; row++) {
      self->has_zeros |= shares->values[c][row] == 0;
      only_ones &= shares->values[c][row] == 1;
    }
  if (self->has_zeros || !is_of_people(table)) return PERCEPT_OK;
  bool gaps = false;
  for (int s = 0; s < self->in.series->count; s++) gaps = gaps || has_gaps(self, all[s]);
  if (gaze_layout(table) == LAYOUT_WIDE) {
    REQUIRE(!gaps,
            "%s has empty cells and no 0, so they may mean that nobody looked; write 0 in "
            "them if so, and otherwise delete their rows",
            table->path);
    return PERCEPT_OK;
  }
  REQUIRE(!gaps || !self->in.clock->bin,
          "%s leaves out the rows where nobody looked, so --bin cannot average it", table->path);
  self->out->omits_zeros = gaps || ((only_ones || shares->of_counts) && !self->in.clock->bin);
  return PERCEPT_OK;
}

Status series_read(const GazeRows *rows, const Grouping *groups, Series *series) {
  const Table *table = rows->table;
  const int count = rows->series->count;
  Reader self = {.in = *rows, .out = series};
  *series = (Series){.starts = g_new0(int, count + 1),
                     .times = g_array_new(FALSE, FALSE, sizeof(double)),
                     .shares = g_array_new(FALSE, FALSE, sizeof(double))};
  g_auto(Members) members = grouping_members(rows->series);
  g_autofree Stretch *all = g_new0(Stretch, count);
  g_autofree AreaSet *of_group = g_new0(AreaSet, groups->count);
  for (int row = 0; row < table->rows; row++) of_group[groups->of_row[row]] |= area_of(&self, row);
  for (int s = 0; s < count; s++)
    TRY(sort_series(&self, members.rows + members.starts[s],
                    members.starts[s + 1] - members.starts[s], &all[s]));
  const GazeLayout layout = gaze_layout(table);
  if (layout != LAYOUT_LABELS) TRY(find_omitted_zeros(&self, all));
  for (int s = 0; s < count; s++) {
    if (layout == LAYOUT_LABELS || series->omits_zeros)
      all[s].shown = of_group[groups->of_row[all[s].rows[0]]];
    else if (!is_of_people(table))
      all[s].shown = 0; /* a mean curve that lacks a time says nothing of it */
    if (all[s].count) TRY((rows->clock->ends ? add_spans : add_instants)(&self, all[s]));
    series->starts[s + 1] = (int)series->times->len;
  }
  return PERCEPT_OK;
}

void series_clear(Series *self) {
  g_free(self->starts);
  g_clear_pointer(&self->times, g_array_unref);
  g_clear_pointer(&self->shares, g_array_unref);
}
