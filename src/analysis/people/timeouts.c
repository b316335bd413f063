#include "analysis/people/timeouts.h"

#include <gsl/gsl_sort.h>
#include <math.h>

#include "analysis/people/time_columns.h"
#include "base/text.h"
#include "stats/correlation.h"

static bool is_usual_code(double size) {
  return size == 0 || size == 1 || size == 99 || size == 999 || size == 9999;
}

/* Programs write 0, -1 or -999 for a timeout, and DMDX negates the time of an error. Other negative
   values are such errors only in a table of single trials, and there may also be z-scores or
   differences, which are about as often below 0 as above. */
static Status drop_nonpositive(const Table *table, const char *rule, double *times, int *dropped) {
  REQUIRE(!rule || text_listed("drop keep", rule),
          "--nonpositive-times must be drop or keep, not '%s'", rule);
  if (!g_strcmp0(rule, "keep")) return PERCEPT_OK;
  double nearest = INFINITY, quickest = INFINITY; /* to 0, from below and from above */
  int negative = 0, first = -1;
  for (int row = table->rows - 1; row >= 0; row--) {
    if (times[row] > 0) quickest = fmin(quickest, times[row]);
    if (!(times[row] <= 0)) continue;
    if (!is_usual_code(-times[row])) {
      negative++;
      first = row;
      nearest = fmin(nearest, -times[row]);
    }
    times[row] = NAN;
    ++*dropped;
  }
  const double mean = spread_of(times, table->rows, 1).mean;
  const bool apart_from_zero = fmin(nearest, quickest) > 0.1 * mean;
  const bool are_errors =
      time_table_has_trials(table) && 3 * negative < table->rows && apart_from_zero;
  REQUIRE(rule || !negative || are_errors,
          "%s:%d: times below 0 could be errors, or z-scores or differences; give "
          "--nonpositive-times drop or keep",
          table->path, table_line(table, first));
  return PERCEPT_OK;
}

/* The distinct times, from the longest down. */
typedef struct {
  double time;
  int count, longer; /* the rows with it, and with a longer one */
} Tally;

static GArray *tally_times(const double *times, int rows) {
  g_auto(Complete) present = complete_cases(&times, 1, NULL, 0, rows);
  gsl_sort(present.values, 1, present.n);
  GArray *tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
  for (int longer = 0; longer < present.n;) {
    const double *next = present.values + present.n - 1 - longer;
    Tally tally = {*next, 0, longer};
    while (longer + tally.count < present.n && next[-tally.count] == tally.time) tally.count++;
    g_array_append_val(tallies, tally);
    longer += tally.count;
  }
  return tallies;
}

/* How often the commonest of the few times on either side of this one occurs. */
static int usual_count(const GArray *tallies, int place) {
  enum { NEIGHBOURS = 5 };
  int most = 1;
  for (int i = MAX(0, place - NEIGHBOURS); i <= place + NEIGHBOURS && i < (int)tallies->len; i++)
    if (i != place) most = MAX(most, g_array_index(tallies, Tally, i).count);
  return most;
}

/* A deadline or a code is a long time that recurs, and either stands far above the rest or is much
   commoner than the times around it. Returns NULL if there is none. */
static const Tally *find_suspect(const GArray *list) {
  const Tally *tallies = (const Tally *)list->data;
  if (list->len < 3) return NULL;
  const int rows = tallies[list->len - 1].longer + tallies[list->len - 1].count;
  const bool stands_apart = tallies[0].time >= 1.5 * tallies[1].time;
  const bool all_nines = tallies[0].time == 9999 || tallies[0].time == 99999;
  if (stands_apart && (tallies[0].count > 1 || all_nines)) return tallies;
  for (int i = 0; 4 * tallies[i].longer < rows && i + 1 < (int)list->len; i++) {
    const int usual = usual_count(list, i);
    if (tallies[i].count >= (i ? 5 * usual + 5 : 2 * usual + 2)) return &tallies[i];
  }
  return NULL;
}

static Status drop_named(const Table *table, int role, const char *named, double *times,
                         int *dropped) {
  if (!g_strcmp0(named, "none")) return PERCEPT_OK;
  double timeout = NAN;
  REQUIRE(!named || table_to_number(named, &timeout), "--timeout takes a time or none, not '%s'",
          named);
  for (int row = 0; row < table->rows; row++) {
    if (times[row] != timeout) continue;
    times[row] = NAN;
    ++*dropped;
  }
  REQUIRE(!named || *dropped || role != HUMAN_TIME, "%s: no time is %s, the value of --timeout",
          table->path, named);
  if (named) return PERCEPT_OK;
  g_autoptr(GArray) tallies = tally_times(times, table->rows);
  const Tally *suspect = find_suspect(tallies);
  if (!suspect) return PERCEPT_OK;
  int row = 0;
  while (times[row] != suspect->time) row++;
  g_autofree char *time = text_from_number(suspect->time);
  return BAD_INPUT("%s:%d: the time %s is in %d of the rows, and looks like a timeout; leave those "
                   "out with --timeout %s, or keep them with --timeout none",
                   table->path, table_line(table, row), time, suspect->count, time);
}

/* A column that is just called `time` is a clock if it rises from trial to trial. */
static Status refuse_clock(const Table *table, const double *times) {
  enum { ENOUGH_TRIALS = 20 };
  const int column = table->column_of[HUMAN_TIME];
  if (table_took_choice(table, HUMAN_TIME) || !table_is_named(table, column, "time temps zeit") ||
      table->rows < ENOUGH_TRIALS)
    return PERCEPT_OK;
  g_auto(Grouping) items = rows_by_column(table, table->column_of[HUMAN_ITEM]);
  int rises = 0;
  for (int row = 1; row < table->rows; row++) rises += times[row] > times[row - 1];
  REQUIRE(items.count == table->rows || rises < 0.8 * table->rows,
          "%s: '%s' rises from row to row like a clock; name the column of reaction times with "
          "--time-column",
          table->path, table->header[column]);
  return PERCEPT_OK;
}

Status drop_timeouts(const Table *table, int role, const HumanOptions *options, double *times,
                     Timeouts *dropped) {
  if (role == HUMAN_TIME) TRY(refuse_clock(table, times));
  TRY(drop_nonpositive(table, options->nonpositive, times, &dropped->nonpositive));
  return drop_named(table, role, options->timeout, times, &dropped->named);
}
