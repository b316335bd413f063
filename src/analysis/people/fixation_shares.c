#include "analysis/people/fixation_shares.h"

#include <math.h>

#include "base/text.h"

static const double LARGEST_SHARE = 1.005; /* allows for rounding */

typedef enum { SHARES, PERCENT, COUNTS, UNITS } Unit;

static Status read_column(const Table *table, int column, double **values) {
  if (column >= 0 && table_holds_numbers(table, column))
    return table_numbers(table, column, values);
  *values = g_new(double, table->rows);
  for (int row = 0; row < table->rows; row++) {
    const char *cell = column < 0 ? "TRUE" : table_cell(table, row, column);
    (*values)[row] = truth_value(cell);
    REQUIRE(!isnan((*values)[row]) || table_is_missing(cell),
            "%s:%d: '%s' is neither TRUE nor FALSE, nor in a column of numbers", table->path,
            table_line(table, row), cell);
  }
  return PERCEPT_OK;
}

/* What the values of the areas that are used show of their unit. */
typedef struct {
  bool percent_signs, named_percent, named_counts;
  bool fractions, over_totals;
  double largest, least_total;
  int largest_row;
} Evidence;

static bool is_used(const Areas *areas, int row) {
  return !areas->of_row || areas->of_row[row] >= 0;
}

static Evidence weigh(const Table *table, const Areas *areas, const Shares *shares,
                      const double *totals) {
  Evidence seen = {.least_total = INFINITY};
  for (int c = 0; c < shares->columns; c++) {
    const int column = areas->columns[c];
    seen.named_counts |= column_is_of_counts(table, column);
    seen.named_percent |= table_is_named(table, column, "percent* *percent pct* *pct") ||
                          (table->header && strchr(table->header[column], '%'));
  }
  for (int row = 0; row < table->rows; row++) {
    double sum = 0;
    for (int c = 0; is_used(areas, row) && c < shares->columns; c++) {
      const double value = shares->values[c][row];
      if (isnan(value)) continue;
      sum += value;
      seen.percent_signs |= g_str_has_suffix(table_cell(table, row, areas->columns[c]), "%");
      seen.fractions |= value != floor(value);
      if (value > seen.largest) seen.largest_row = row;
      seen.largest = fmax(seen.largest, value);
    }
    if (!totals) continue;
    seen.over_totals |= sum > totals[row];
    seen.least_total = fmin(seen.least_total, totals[row]);
  }
  return seen;
}

/* UNITS if the table leaves it open. A value over 1 is no share, a fraction is no count, and nor
   is a value over its total. */
static Unit unit_shown(Evidence seen, bool has_totals) {
  if (seen.percent_signs) return PERCENT;
  if (seen.named_counts && (has_totals || !seen.fractions)) return COUNTS;
  if (seen.largest <= LARGEST_SHARE) return SHARES;
  if (seen.named_percent) return PERCENT;
  const bool may_count = has_totals && !seen.over_totals;
  if (seen.fractions) return may_count || seen.named_counts ? UNITS : PERCENT;
  const bool may_be_percent = seen.least_total > 100 && seen.largest <= 100;
  return may_count && !may_be_percent ? COUNTS : UNITS;
}

static Status choose_unit(const Table *table, const HumanOptions *options, Evidence seen,
                          Unit *unit) {
  const FixationOptions *chosen = &options->fixations;
  const bool has_totals = table_has(table, GAZE_TOTAL);
  *unit = options->count || (has_totals && chosen->total) ? COUNTS : unit_shown(seen, has_totals);
  if (chosen->unit) {
    const int named =
        text_find(chosen->unit, (const char *[]){"shares", "percent", "counts", NULL});
    REQUIRE(named >= 0, "--fixation-unit must be shares, percent or counts, not '%s'",
            chosen->unit);
    *unit = (Unit)named;
  }
  REQUIRE(*unit != UNITS,
          "%s:%d: %g could be a percentage or a count; give --fixation-unit percent, or name the "
          "column that counts are out of with --total-column",
          table->path, table_line(table, seen.largest_row), seen.largest);
  REQUIRE(*unit != COUNTS || has_totals,
          "%s: counts of fixations need the total that they are out of; name its column with "
          "--total-column",
          table->path);
  return PERCEPT_OK;
}

static Status convert(const Table *table, const Areas *areas, Unit unit, const double *totals,
                      double *values) {
  static const char *const singular[UNITS] = {"a share", "a percentage",
                                              "a count from 0 to the row's total"};
  for (int row = 0; row < table->rows; row++) {
    const double value = values[row];
    REQUIRE(unit != COUNTS || isnan(value) || !isnan(totals[row]), "%s:%d: the count has no total",
            table->path, table_line(table, row));
    values[row] /= unit == COUNTS ? totals[row] : unit == PERCENT ? 100 : 1;
    REQUIRE(!is_used(areas, row) || !(values[row] < 0 || values[row] > LARGEST_SHARE),
            "%s:%d: %g is not %s", table->path, table_line(table, row), value, singular[unit]);
  }
  return PERCEPT_OK;
}

/* A slip such as 7 among shares must not make percentages of them all. */
static Status check_no_slip(const Table *table, const Areas *areas, const Shares *shares,
                            Evidence seen) {
  int small = 0, large = 0;
  for (int row = 0; row < table->rows; row++)
    for (int c = 0; is_used(areas, row) && c < shares->columns; c++) {
      small += shares->values[c][row] > 0 && shares->values[c][row] <= LARGEST_SHARE;
      large += shares->values[c][row] > LARGEST_SHARE;
    }
  REQUIRE(large > small,
          "%s:%d: %g is not a share, as many values are; if all are percentages, give "
          "--fixation-unit percent",
          table->path, table_line(table, seen.largest_row), seen.largest);
  return PERCEPT_OK;
}

static Status make_shares(const Table *table, const HumanOptions *options, const Areas *areas,
                          Shares *self) {
  static const char *const plural[UNITS] = {"shares", "percentages", "counts"};
  g_autofree double *totals = NULL;
  TRY(table_values(table, GAZE_TOTAL, &totals));
  const Evidence seen = weigh(table, areas, self, totals);
  Unit unit = SHARES;
  TRY(choose_unit(table, options, seen, &unit));
  if (unit == PERCENT && !options->fixations.unit && !seen.percent_signs)
    TRY(check_no_slip(table, areas, self, seen));
  for (int c = 0; c < self->columns; c++) TRY(convert(table, areas, unit, totals, self->values[c]));
  self->unit = plural[unit];
  self->of_counts = unit == COUNTS;
  return PERCEPT_OK;
}

Status shares_read(const Table *table, const HumanOptions *options, const Areas *areas,
                   Shares *self) {
  const GazeLayout layout = gaze_layout(table);
  self->columns = layout == LAYOUT_WIDE ? areas->count : 1;
  self->unit = "single looks";
  for (int c = 0; c < self->columns; c++)
    TRY(read_column(table, areas->columns[c], &self->values[c]));
  if (layout != LAYOUT_LABELS) TRY(make_shares(table, options, areas, self));
  g_autofree double *lost = NULL;
  TRY(table_values(table, GAZE_LOST, &lost));
  for (int row = 0; lost && row < table->rows; row++)
    for (int c = 0; lost[row] == 1 && c < self->columns; c++) self->values[c][row] = NAN;
  return PERCEPT_OK;
}

void shares_clear(Shares *self) {
  for (int c = 0; c < self->columns; c++) g_free(self->values[c]);
}
