#include "analysis/people/fixations.h"

#include <math.h>

static Status drop_errors(Table *table) {
  g_autofree double *correct = NULL;
  TRY(table_values(table, GAZE_ACCURACY, &correct));
  g_autofree bool *marked = g_new0(bool, table->rows);
  for (int row = 0; correct && row < table->rows; row++) marked[row] = correct[row] != 1;
  table_drop(table, marked, "of errors");
  REQUIRE(table->rows, "%s: --accuracy-column marks no row as correct", table->path);
  return PERCEPT_OK;
}

static Status drop_unnamed(Table *table, int role, const char *reason) {
  if (!table_has(table, role)) return PERCEPT_OK;
  g_autofree bool *marked = g_new0(bool, table->rows);
  for (int row = 0; row < table->rows; row++)
    marked[row] = cell_is_blank(table, row, table->column_of[role]);
  table_drop(table, marked, reason);
  REQUIRE(table->rows, "%s: every row is %s", table->path, reason);
  return PERCEPT_OK;
}

Status fixations_find_groups(Table *table, const HumanOptions *options, Fixations *self) {
  TRY(gaze_columns_assign(table, options));
  TRY(drop_unnamed(table, GAZE_PARTICIPANT, "without a participant"));
  TRY(drop_unnamed(table, GAZE_TRIAL, "without a trial"));
  TRY(drop_errors(table));
  return groups_find(table, options, &self->groups);
}

static Grouping divided(const Grouping *rows, const Table *table, int role) {
  g_auto(Grouping) levels = rows_by_column(table, table->column_of[role]);
  return grouping_cross(rows, &levels);
}

static int by_participant(const void *one, const void *other, void *participant_of) {
  return ((int *)participant_of)[*(const int *)one] - ((int *)participant_of)[*(const int *)other];
}

static Status average_groups(Fixations *self, const GazeRows *rows, const Grouping *participants,
                             const Series *series) {
  const Grouping *groups = &self->groups.rows;
  g_auto(Grouping) of_series = grouping_whole(rows->series->count);
  g_autofree int *participant_of = g_new(int, rows->series->count);
  of_series.count = groups->count;
  for (int row = 0; row < groups->rows; row++) {
    of_series.of_row[rows->series->of_row[row]] = groups->of_row[row];
    participant_of[rows->series->of_row[row]] = participants->of_row[row];
  }
  g_auto(Members) members = grouping_members(&of_series);
  self->curves = g_new0(Curves, groups->count);
  for (int g = 0; g < groups->count; g++) {
    int *own = members.rows + members.starts[g];
    const int count = members.starts[g + 1] - members.starts[g];
    g_qsort_with_data(own, count, sizeof *own, by_participant, participant_of);
    const Status status =
        curves_average(rows, series, own, count, participant_of, &self->curves[g]);
    g_autofree char *name = g_strjoinv(", ", self->groups.levels->pdata[g]);
    if (name[0]) TRY_AT(status, "group %s", name);
    TRY(status);
  }
  return PERCEPT_OK;
}

static void describe(const Fixations *self, const GazeRows *rows, const Series *series,
                     const char *onset, FILE *notes) {
  const Table *table = rows->table;
  double first = INFINITY, last = -INFINITY;
  for (const Curves *curves = self->curves; curves < self->curves + self->groups.rows.count;
       curves++) {
    first = fmin(first, curves->times[0]);
    last = fmax(last, curves->times[curves->time_count - 1]);
  }
  g_autofree char *reading = table_reading(table);
  fprintf(notes, "Fixations %s: %d rows of %s, fitted from %g to %g; %s; ", table->path,
          table->rows, rows->shares->unit, first, last, reading);
  fprintf(notes, "the word's onset is taken to be at %s%s%s.\n", onset ? onset : "0",
          series->omits_zeros ? "; absent rows count as no looks" : "", rows->areas->remarks->str);
}

Status fixations_read_curves(const Table *table, const HumanOptions *options,
                             const GPtrArray *trial_roles, FILE *notes, Fixations *self) {
  g_auto(Grouping) participants = divided(&self->groups.rows, table, GAZE_PARTICIPANT);
  g_auto(Grouping) trials = divided(&participants, table, GAZE_TRIAL);
  g_auto(Areas) areas = {0};
  g_auto(Shares) shares = {0};
  g_auto(Clock) clock = {0};
  g_auto(Series) series = {0};
  const GazeRows rows = {table, &trials, &areas, &shares, &clock};
  TRY(areas_find(table, options, trial_roles, &areas));
  TRY(shares_read(table, options, &areas, &shares));
  TRY(clock_read(table, &options->fixations, &trials, &clock));
  TRY(series_read(&rows, &self->groups.rows, &series));
  TRY(average_groups(self, &rows, &participants, &series));
  describe(self, &rows, &series, options->fixations.onset, notes);
  return PERCEPT_OK;
}

void fixations_clear(Fixations *self) {
  for (int g = 0; self->curves && g < self->groups.rows.count; g++) curves_clear(&self->curves[g]);
  g_free(self->curves);
  groups_clear(&self->groups);
}
