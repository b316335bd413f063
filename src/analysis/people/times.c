#include "analysis/people/times.h"

#include <math.h>

#include "analysis/people/timeouts.h"
#include "base/text.h"

/* The table's numbers, with a value for each row. All but the times may be NULL. */
typedef struct {
  double *times, *delayed, *frequencies;
  bool are_counts; /* the frequencies */
  GPtrArray *covariates;
  int *participants; /* numbered in the order of their names */
} Values;

static void values_clear(Values *self) {
  g_free(self->times);
  g_free(self->delayed);
  g_free(self->frequencies);
  g_ptr_array_unref(self->covariates);
  g_free(self->participants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Values, values_clear)

static void remark_count(PeopleTimes *self, const char *what, int count) {
  if (count) g_string_append_printf(self->remarks, "; %s: %d", what, count);
}

static Status read_times(PeopleTimes *self, const HumanOptions *options, int role, double **times) {
  const Table *table = self->table;
  TRY(table_values(table, role, times));
  if (!*times) return PERCEPT_OK;
  const int missing = table->rows - spread_of(*times, table->rows, 1).n;
  Timeouts timeouts = {0};
  if (!self->of_accuracy) TRY(drop_timeouts(table, role, options, *times, &timeouts));
  remark_count(self, "times of 0 or less left out", timeouts.nonpositive);
  remark_count(self, "timeouts left out", timeouts.named);
  remark_count(self, "times missing", missing);
  REQUIRE(spread_of(*times, table->rows, 1).n, "%s: column %d has no values above 0", table->path,
          table->column_of[role] + 1);
  return PERCEPT_OK;
}

/* Counts are never negative, so such a column has been centred or made logarithmic already. */
static Status read_frequencies(PeopleTimes *self, Values *values) {
  const Table *table = self->table;
  TRY(table_values(table, HUMAN_FREQUENCY, &values->frequencies));
  if (!values->frequencies) return PERCEPT_OK;
  values->are_counts = true;
  for (int row = 0; row < table->rows; row++) values->are_counts &= !(values->frequencies[row] < 0);
  if (!values->are_counts)
    g_string_append(self->remarks,
                    "; the frequencies are used as they are, since some are below 0");
  remark_count(self, "frequencies missing",
               table->rows - spread_of(values->frequencies, table->rows, 1).n);
  return PERCEPT_OK;
}

/* Only trials that have a time count. */
static Status read_covariates(PeopleTimes *self, const HumanOptions *options, Values *values) {
  const Table *table = self->table;
  for (char **name = options->covariates; name && *name; name++) {
    int column = 0;
    TRY(table_column(table, *name, "--covariate", &column));
    REQUIRE(column != table->column_of[HUMAN_TIME] && column != table->column_of[HUMAN_ITEM],
            "%s: --covariate %s is the column of the items or of their times", table->path, *name);
  }
  TRY(covariates_read(table, options, values->covariates, self->remarks));
  for (guint c = 0; c < values->covariates->len; c++)
    for (int row = 0; row < table->rows; row++)
      if (isnan(values->times[row])) ((double *)values->covariates->pdata[c])[row] = NAN;
  return PERCEPT_OK;
}

static int *number_participants(const Table *table) {
  g_autofree const char **names = g_new0(const char *, table->rows + 1);
  for (int row = 0; row < table->rows; row++)
    names[row] = table_text(table, row, HUMAN_PARTICIPANT);
  return grouping_by_text(names, table->rows).of_row;
}

static Status read_values(PeopleTimes *self, const HumanOptions *options, Values *values) {
  TRY(read_times(self, options, HUMAN_TIME, &values->times));
  TRY(read_times(self, options, HUMAN_DELAYED, &values->delayed));
  TRY(read_frequencies(self, values));
  TRY(read_covariates(self, options, values));
  values->participants = number_participants(self->table);
  return PERCEPT_OK;
}

typedef struct {
  int participant, item, row;
} Trial;

static int by_participant_and_item(const void *one, const void *other) {
  const Trial *a = one, *b = other;
  return a->participant != b->participant ? a->participant - b->participant : a->item - b->item;
}

/* Words are the same in either case, but single letters are not. */
static int number_item(TextIndex *items, const char *item) {
  g_autofree char *folded = g_utf8_strlen(item, -1) > 1 ? text_fold(item) : NULL;
  return text_index_add(items, folded ? folded : item);
}

/* Lists the group's items, and gives its trials by participant and item. */
static GArray *list_trials(GroupTimes *self, const Table *table, const int *rows, int count,
                           const int *participants) {
  const bool may_repeat = time_table_has_trials(table);
  g_autoptr(TextIndex) items = text_index_create();
  GArray *trials = g_array_sized_new(FALSE, FALSE, sizeof(Trial), count);
  self->items = g_ptr_array_new();
  self->lines = g_new(int, count);
  for (const int *row = rows; row < rows + count; row++) {
    const char *item = table_text(table, *row, HUMAN_ITEM);
    const Trial trial = {participants[*row], number_item(items, item), *row};
    g_array_append_val(trials, trial);
    if (trial.item == self->item_count) {
      self->lines[self->item_count++] = table_line(table, *row);
      g_ptr_array_add(self->items, (char *)item);
    } else if (!may_repeat && !self->repeated) {
      self->repeated = item;
      self->repeated_line = table_line(table, *row);
    }
  }
  g_ptr_array_add(self->items, NULL);
  self->letter_case = text_case_of(group_labels(self));
  g_array_sort(trials, by_participant_and_item);
  return trials;
}

/* The means of each participant who has any. */
static RunValues *own_means(const GArray *list, const double *values) {
  const Trial *trials = (const Trial *)list->data;
  RunValues *own = run_values_create();
  g_autofree int *items = g_new(int, list->len);
  g_autofree double *means = g_new(double, list->len);
  int count = 0;
  for (guint first = 0, end = 0; first < list->len; first = end) {
    double sum = 0, present = 0;
    for (; end < list->len && !by_participant_and_item(&trials[first], &trials[end]); end++) {
      if (isnan(values[trials[end].row])) continue;
      sum += values[trials[end].row];
      present++;
    }
    items[count] = trials[first].item;
    means[count] = sum / present;
    count++;
    if (end < list->len && trials[end].participant == trials[first].participant) continue;
    run_values_add(own, (RunEntries){count, items, means});
    count = 0;
  }
  return own;
}

/* `kept`, unless it is NULL, gets the participants' own means. */
static double *average(const GArray *trials, const double *values, int items, RunValues **kept) {
  if (!values) return NULL;
  g_autoptr(RunValues) own = own_means(trials, values);
  g_autofree Spread *spreads = run_values_spreads(own, items);
  if (kept) *kept = g_steal_pointer(&own);
  return spread_means(spreads, items);
}

static GroupTimes average_group(const Table *table, const Values *values, const int *rows,
                                int count) {
  GroupTimes self = {.covariates = g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GArray) trials = list_trials(&self, table, rows, count, values->participants);
  const int items = self.item_count;
  const bool named = table_has(table, HUMAN_PARTICIPANT);
  self.times = average(trials, values->times, items, named ? &self.own_times : NULL);
  self.delayed = average(trials, values->delayed, items, named ? &self.own_delayed : NULL);
  self.log_frequencies = average(trials, values->frequencies, items, NULL);
  for (int i = 0; values->are_counts && i < items; i++)
    self.log_frequencies[i] = log1p(self.log_frequencies[i]);
  for (guint c = 0; c < values->covariates->len; c++)
    g_ptr_array_add(self.covariates, average(trials, values->covariates->pdata[c], items, NULL));
  return self;
}

Status people_times_parse(const HumanOptions *options, const char *text, TimesWanted wanted,
                          PeopleTimes **parsed) {
  PeopleTimes *self = *parsed = g_new0(PeopleTimes, 1);
  self->remarks = g_string_new(NULL);
  self->covariates = options->covariates;
  TRY(people_table_parse(options, text, &self->table));
  TRY(time_table_prepare(self->table, options, wanted, &self->of_accuracy));
  TRY(groups_find(self->table, options, &self->groups));
  g_auto(Values) values = {.covariates = g_ptr_array_new_with_free_func(g_free)};
  TRY(read_values(self, options, &values));
  g_auto(Members) members = grouping_members(&self->groups.rows);
  self->of_group = g_new(GroupTimes, self->groups.rows.count);
  for (int g = 0; g < self->groups.rows.count; g++)
    self->of_group[g] = average_group(self->table, &values, members.rows + members.starts[g],
                                      members.starts[g + 1] - members.starts[g]);
  return PERCEPT_OK;
}

void people_times_describe(const PeopleTimes *self, FILE *out) {
  const Table *table = self->table;
  g_autofree char *reading = table_reading(table);
  g_auto(Grouping) participants = rows_by_column(table, table->column_of[HUMAN_PARTICIPANT]);
  int items = 0;
  for (int g = 0; g < self->groups.rows.count; g++) items += self->of_group[g].item_count;
  fprintf(out, "Human data %s: %d rows", table->path, table->rows);
  if (self->groups.column_count)
    fprintf(out, " in %d groups", self->groups.rows.count);
  else
    fprintf(out, " on %d items", items);
  if (table_has(table, HUMAN_PARTICIPANT))
    fprintf(out, " from %d participants", participants.count);
  fprintf(out, "; %s%s", reading, self->remarks->str);
  if (self->of_accuracy)
    fputs("; the measure is people's accuracy", out);
  else if (table->rows > items && !table_has(table, HUMAN_ACCURACY))
    fputs("; no column marks single trials as errors (--accuracy-column)", out);
  if (table_has(table, HUMAN_DELAYED))
    fputs("; the measure is the residual of immediate on delayed naming", out);
  fputs(".\n", out);
}

static void group_clear(GroupTimes *self) {
  g_ptr_array_unref(self->items);
  g_free(self->lines);
  g_free(self->times);
  g_free(self->delayed);
  g_free(self->log_frequencies);
  g_ptr_array_unref(self->covariates);
  run_values_destroy(self->own_times);
  run_values_destroy(self->own_delayed);
}

void people_times_destroy(PeopleTimes *self) {
  if (!self) return;
  for (int g = 0; self->of_group && g < self->groups.rows.count; g++)
    group_clear(&self->of_group[g]);
  g_free(self->of_group);
  groups_clear(&self->groups);
  table_destroy(self->table);
  g_string_free(self->remarks, TRUE);
  g_free(self);
}
