#include "analysis/people/fixations.h"

#include <math.h>

#include "base/text.h"

#define TIME_NAMES "time timems timebin bin ms msec t | time* *time"
#define TARGET_NAMES "target"
#define KIND_NAMES "role roi aoi picture"
#define SHARE_NAMES                                                                                \
  "fixation fixations proportion prop share looks | fixation* *fixation *fixations *proportion"

enum { FEWEST_TIMES = 5, MOST_TIMES = 100000 };
enum { TIME, KIND, SHARE, COLUMN_ROLES };

typedef struct {
  double time, share;
  int role, line;
} Reading;

static int find_column(const Table *table, const char *names, bool numbers) {
  for (int c = 0; table->header && c < table->columns; c++)
    if (table_is_named(table, c, names) && table_holds_numbers(table, c) == numbers) return c;
  return -1;
}

static bool is_long(const Table *table) {
  return find_column(table, KIND_NAMES, false) >= 0 && find_column(table, SHARE_NAMES, true) >= 0;
}

static Status find_role(Fixations *self, const char *name, int *role) {
  g_autofree char *folded = text_fold(name);
  guint index = 0;
  if (!g_ptr_array_find_with_equal_func(self->roles, folded, g_str_equal, &index)) {
    REQUIRE(self->roles->len < MOST_ROLES, "%s: more than the limit of %d roles", self->path,
            MOST_ROLES);
    index = self->roles->len;
    g_ptr_array_add(self->roles, g_steal_pointer(&folded));
  }
  *role = (int)index;
  return PERCEPT_OK;
}

/* A wide table's column is one role; a long one's rows each name theirs. */
static Status add_column(Fixations *self, const Table *table, int column, const double *times,
                         GArray *readings) {
  g_autofree double *shares = NULL;
  TRY(table_numbers(table, column, &shares));
  for (int row = 0; row < table->rows; row++) {
    if (isnan(shares[row])) continue;
    Reading reading = {.time = times[row], .share = shares[row], .line = table_line(table, row)};
    const char *role =
        table_has(table, KIND) ? table_text(table, row, KIND) : table->header[column];
    REQUIRE(!isnan(reading.time), "%s:%d: the row has no time", self->path, reading.line);
    TRY(find_role(self, role, &reading.role));
    g_array_append_val(readings, reading);
  }
  return PERCEPT_OK;
}

static int by_time(const void *one, const void *other) {
  const Reading *a = one, *b = other;
  return (a->time > b->time) - (a->time < b->time);
}

static Status average(Fixations *self, GArray *readings) {
  g_array_sort(readings, by_time);
  const Reading *list = (const Reading *)readings->data;
  for (guint i = 0; i < readings->len; i++)
    self->time_count += !i || list[i].time != list[i - 1].time;
  REQUIRE(self->time_count >= FEWEST_TIMES && self->time_count <= MOST_TIMES,
          "%s: fixation curves need from %d to %d times, not %d", self->path, FEWEST_TIMES,
          MOST_TIMES, self->time_count);
  REQUIRE(list[readings->len - 1].time > 0, "%s: no time is after the word's onset, at 0",
          self->path);
  const size_t cells = (size_t)self->time_count * self->role_count;
  g_autofree int *counts = g_new0(int, cells);
  self->times = g_new0(double, self->time_count);
  self->shares = g_new0(double, cells);
  size_t time = 0;
  for (guint i = 0; i < readings->len; i++) {
    time += i && list[i].time != list[i - 1].time;
    self->times[time] = list[i].time;
    self->shares[time * self->role_count + list[i].role] += list[i].share;
    counts[time * self->role_count + list[i].role]++;
  }
  for (size_t at = 0; at < cells; at++)
    self->shares[at] = counts[at] ? self->shares[at] / counts[at] : NAN;
  return PERCEPT_OK;
}

/* The target's largest value tells shares from percentages. */
static Status make_shares(const Fixations *self, GArray *readings, bool *percent) {
  guint target = 0;
  REQUIRE(g_ptr_array_find_with_equal_func(self->roles, "target", g_str_equal, &target),
          "%s: no role is called target", self->path);
  Reading *list = (Reading *)readings->data;
  for (guint i = 0; i < readings->len; i++)
    *percent |= list[i].role == (int)target && list[i].share > 2;
  for (guint i = 0; i < readings->len; i++) {
    const double share = *percent ? list[i].share / 100 : list[i].share;
    REQUIRE(list[i].role != (int)target || (share >= 0 && share <= LARGEST_SHARE),
            "%s:%d: %g is neither a share nor a percentage", self->path, list[i].line,
            list[i].share);
    list[i].share = share;
  }
  return PERCEPT_OK;
}

static Status parse(Fixations *self, Table *table, const HumanOptions *options, FILE *notes) {
  const bool long_form = is_long(table);
  const Role roles[COLUMN_ROLES] = {[TIME] = {.meaning = "times",
                                              .names = TIME_NAMES,
                                              .type = ROLE_LABEL,
                                              .required = true,
                                              .setting = "--time-column",
                                              .chosen = options->time},
                                    [KIND] = {.meaning = "roles",
                                              .names = KIND_NAMES,
                                              .type = ROLE_LABEL,
                                              .chosen = long_form ? NULL : "none"},
                                    [SHARE] = {.meaning = "fixations",
                                               .names = SHARE_NAMES,
                                               .type = ROLE_LABEL,
                                               .chosen = long_form ? NULL : "none"}};
  TRY(table_assign(table, roles, COLUMN_ROLES));
  g_autofree double *times = NULL;
  TRY(table_numbers(table, table->column_of[TIME], &times));
  g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
  for (int c = 0; c < table->columns; c++) {
    const bool wanted = long_form ? c == table->column_of[SHARE]
                                  : c != table->column_of[TIME] && table_holds_numbers(table, c);
    if (wanted) TRY(add_column(self, table, c, times, readings));
  }
  bool percent = false;
  TRY(make_shares(self, readings, &percent));
  self->role_count = (int)self->roles->len;
  g_ptr_array_add(self->roles, NULL);
  TRY(average(self, readings));
  g_autofree char *reading = table_reading(table);
  fprintf(notes, "Fixations %s: %d rows of %s at %d times; %s.\n", self->path, table->rows,
          percent ? "percentages" : "shares", self->time_count, reading);
  return PERCEPT_OK;
}

bool holds_fixations(const Table *table) {
  return is_long(table) || find_column(table, TARGET_NAMES, true) >= 0;
}

Status fixations_parse(Table *table, const HumanOptions *options, FILE *notes,
                       Fixations **fixations) {
  REQUIRE(
      holds_fixations(table),
      "%s holds no fixations: they need a column of times and one for each role, such as target",
      table->path);
  *fixations = g_new(Fixations, 1);
  **fixations = (Fixations){.path = options->path, .roles = g_ptr_array_new_with_free_func(g_free)};
  return parse(*fixations, table, options, notes);
}

void fixations_destroy(Fixations *self) {
  if (!self) return;
  g_ptr_array_unref(self->roles);
  g_free(self->times);
  g_free(self->shares);
  g_free(self);
}
