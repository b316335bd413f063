#include "analysis/people/fixation_curves.h"

#include <math.h>

enum { FEWEST_TIMES = 5 };

typedef struct {
  const GazeRows *in;
  const Series *series;
  const int *members;
  int count, roles;
  Curves *out;
} Averager;

static double time_at(const Averager *self, int moment) {
  return clock_binned(self->in->clock, g_array_index(self->series->times, double, moment));
}

static const double *shares_at(const Averager *self, int moment) {
  return &g_array_index(self->series->shares, double, (size_t)moment * self->roles);
}

static int rising(const void *one, const void *other) {
  const double a = *(const double *)one, b = *(const double *)other;
  return (a > b) - (a < b);
}

/* The number of the curves' times that come before this one. */
static int times_before(const Curves *curves, double time) {
  int low = 0, high = curves->time_count;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (curves->times[middle] < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* The places among the curves' times from `first` up to `end`. */
typedef struct {
  int first, end;
} Span;

/* Where a table omits zeros a series starts with all the others. It ends with its last look,
   unless the target, at which people look last, is not among the roles. */
static Span span_of(const Averager *self, int member) {
  const int *starts = self->series->starts + self->members[member];
  const bool sparse = self->series->omits_zeros;
  if (starts[0] == starts[1]) return (Span){0, 0};
  Span span = {sparse ? 0 : times_before(self->out, time_at(self, starts[0])),
               times_before(self->out, nextafter(time_at(self, starts[1] - 1), INFINITY))};
  if (sparse && role_called(&self->out->roles, "target") < 0) span.end = self->out->time_count;
  return span;
}

/* Returns the number of moments that have these times. */
static size_t collect_times(const Averager *self) {
  const Clock *clock = self->in->clock;
  GArray *times = g_array_new(FALSE, FALSE, sizeof(double));
  for (int m = 0; m < self->count; m++) {
    const int *starts = self->series->starts + self->members[m];
    for (int moment = starts[0]; moment < starts[1]; moment++) {
      const double time = time_at(self, moment);
      bool has_share = false;
      for (int role = 0; role < self->roles; role++)
        has_share |= !isnan(shares_at(self, moment)[role]);
      if (has_share && time >= clock->from && time <= clock->to) g_array_append_val(times, time);
    }
  }
  g_array_sort(times, rising);
  Curves *out = self->out;
  const size_t moments = times->len;
  out->times = (double *)g_array_free(times, FALSE);
  for (size_t i = 0; i < moments; i++)
    if (!i || out->times[i] != out->times[i - 1]) out->times[out->time_count++] = out->times[i];
  return moments;
}

/* Times that few trials reach would weigh as much in the fit as the others. */
static void keep_times_of_most_trials(const Averager *self) {
  Curves *out = self->out;
  g_autofree int *change = g_new0(int, out->time_count + 1);
  for (int m = 0; m < self->count; m++) {
    const Span span = span_of(self, m);
    change[span.first]++;
    change[span.end]--;
  }
  int kept = 0;
  for (int t = 0, running = 0; t < out->time_count; t++) {
    running += change[t];
    if (2 * running >= self->count) out->times[kept++] = out->times[t];
  }
  out->time_count = kept;
}

static Status choose_times(const Averager *self) {
  enum { MOST_TIMES_FOR_EACH_MOMENT = 4 };
  const Table *table = self->in->table;
  const Curves *out = self->out;
  const size_t moments = collect_times(self);
  size_t spanned = 0;
  for (int m = 0; m < self->count; m++) {
    const Span span = span_of(self, m);
    spanned += span.end - span.first;
  }
  REQUIRE(self->series->omits_zeros || spanned <= MOST_TIMES_FOR_EACH_MOMENT * moments,
          "%s: the trials or participants do not share their times; pool them with %s", table->path,
          self->in->clock->bin ? "a wider --bin" : "--bin, such as --bin 20");
  const int all = out->time_count;
  if (table_has(table, GAZE_TRIAL) && isinf(self->in->clock->to)) keep_times_of_most_trials(self);
  REQUIRE(out->time_count || !all,
          "%s: no time is in half of the trials; --onset must put them on one clock", table->path);
  REQUIRE(out->time_count >= FEWEST_TIMES && out->time_count <= MOST_TIMES,
          "%s: fixation curves need from %d to %d times, not %d%s", table->path, FEWEST_TIMES,
          MOST_TIMES, out->time_count, self->in->clock->bin ? "; choose another --bin" : "");
  REQUIRE(out->times[out->time_count - 1] > 0, "%s: no time is after the word's onset, at 0",
          table->path);
  return PERCEPT_OK;
}

static void add_shares(const double *shares, size_t count, double *sums, int *counts) {
  for (size_t i = 0; i < count; i++) {
    sums[i] += isnan(shares[i]) ? 0 : shares[i];
    counts[i] += !isnan(shares[i]);
  }
}

static void add_series(const Averager *self, int member, double *sums, int *counts) {
  const int *starts = self->series->starts + self->members[member];
  const Span span = span_of(self, member);
  if (span.first == span.end) return;
  double no_look[MOST_ROLES];
  for (int role = 0; role < self->roles; role++)
    no_look[role] = 0 * shares_at(self, starts[0])[role];
  for (int t = span.first, moment = starts[0]; t < span.end; t++) {
    const size_t at = (size_t)t * self->roles;
    while (moment < starts[1] && time_at(self, moment) < self->out->times[t]) moment++;
    const int first = moment;
    for (; moment < starts[1] && time_at(self, moment) == self->out->times[t]; moment++)
      add_shares(shares_at(self, moment), self->roles, sums + at, counts + at);
    if (moment == first && self->series->omits_zeros)
      add_shares(no_look, self->roles, sums + at, counts + at);
  }
}

/* Returns whether any mean has a value. */
static bool divide(double *sums, const int *counts, size_t points) {
  bool any = false;
  for (size_t at = 0; at < points; at++) {
    sums[at] = counts[at] ? sums[at] / counts[at] : NAN;
    any |= counts[at] > 0;
  }
  return any;
}

Status curves_average(const GazeRows *rows, const Series *series, const int *members, int count,
                      const int *participant_of, Curves *out) {
  out->roles = rows->areas->roles;
  const Averager self = {rows, series, members, count, out->roles.count, out};
  TRY(choose_times(&self));
  const size_t points = curves_points(out);
  size_t people = 1;
  for (int m = 1; m < count; m++)
    people += participant_of[members[m]] != participant_of[members[m - 1]];
  REQUIRE(people * points <= MOST_SHARES,
          "%s: more than the limit of %d shares; narrow the --window, or widen the --bin",
          rows->table->path, MOST_SHARES);
  out->of_participants = g_new(double, people *points);
  out->shares = g_new0(double, points);
  out->counts = g_new0(int, points);
  for (int m = 0; m < count;) {
    double *own =
        memset(out->of_participants + out->participants * points, 0, points * sizeof *own);
    g_autofree int *counts = g_new0(int, points);
    const int participant = participant_of[members[m]];
    for (; m < count && participant_of[members[m]] == participant; m++)
      add_series(&self, m, own, counts);
    if (!divide(own, counts, points)) continue;
    add_shares(own, points, out->shares, out->counts);
    out->participants++;
  }
  divide(out->shares, out->counts, points);
  return PERCEPT_OK;
}

void curves_clear(Curves *self) {
  g_free(self->times);
  g_free(self->shares);
  g_free(self->of_participants);
  g_free(self->counts);
}

Curves curves_without(const Curves *self, int participant, double *shares) {
  const size_t points = curves_points(self);
  const double *own = self->of_participants + participant * points;
  for (size_t at = 0; at < points; at++) {
    const int count = self->counts[at];
    shares[at] = self->shares[at];
    if (!isnan(own[at]))
      shares[at] = count > 1 ? (shares[at] * count - own[at]) / (count - 1) : NAN;
  }
  return (Curves){
      .roles = self->roles, .time_count = self->time_count, .times = self->times, .shares = shares};
}
