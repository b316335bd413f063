#include "analysis/people/fixation_clock.h"

#include <math.h>

#include "base/text.h"

#define TRACKER_CLOCK_NAMES "timestamp binstarttime timefromtrialonset"

static const double USUAL_BIN = 20, FINEST = 1e-6;

/* Without this, the same time from two onsets could differ in its last bits. */
static double rounded(double time) { return round(time * 1e6) / 1e6 + 0.0; }

double clock_binned(const Clock *self, double time) {
  return self->bin ? rounded(floor(time / self->bin + 0.5) * self->bin) : time;
}

static Status read_options(const FixationOptions *options, Clock *self) {
  self->from = -INFINITY;
  self->to = INFINITY;
  self->bin = self->ends ? USUAL_BIN : 0;
  REQUIRE(!options->bin || (text_to_number(options->bin, &self->bin) && self->bin >= FINEST),
          "--bin must be a time of at least 0.000001, not '%s'", options->bin);
  if (!options->window) return PERCEPT_OK;
  g_auto(GStrv) parts = g_strsplit(options->window, ",", -1);
  REQUIRE(g_strv_length(parts) == 2 && text_to_number(g_strstrip(parts[0]), &self->from) &&
              text_to_number(g_strstrip(parts[1]), &self->to) && self->from < self->to,
          "--window takes two rising times, such as 0,1500, not '%s'", options->window);
  return PERCEPT_OK;
}

/* Counts each series' times from its first row or, with a `message`, its first that has that. */
static Status count_from_row(const Table *table, const Grouping *series, const char *message,
                             double *onsets, const double *times) {
  REQUIRE(table_has(table, GAZE_TRIAL), "%s: this --onset needs trials; give --trial-column",
          table->path);
  REQUIRE(!message || table_has(table, GAZE_MESSAGE), "%s: --onset finds no column SAMPLE_MESSAGE",
          table->path);
  g_autofree double *firsts = g_new(double, series->count);
  for (int s = 0; s < series->count; s++) firsts[s] = NAN;
  for (int row = 0; row < table->rows; row++)
    if (!message || strstr(table_text(table, row, GAZE_MESSAGE), message))
      firsts[series->of_row[row]] = fmin(firsts[series->of_row[row]], times[row]);
  for (int row = 0; row < table->rows; row++) {
    onsets[row] = firsts[series->of_row[row]];
    REQUIRE(!message || !isnan(onsets[row]), "%s:%d: the trial has no message '%s'", table->path,
            table_line(table, row), message);
  }
  return PERCEPT_OK;
}

static Status add_time_or_column(const Table *table, const char *text, double *onsets,
                                 const double *times) {
  double time = 0;
  g_autofree double *own = NULL;
  if (!text_to_number(text, &time)) {
    int column = 0;
    TRY(table_column(table, text, "--onset", &column));
    TRY(table_numbers(table, column, &own));
  }
  for (int row = 0; row < table->rows; row++) {
    REQUIRE(!own || !isnan(own[row]) || isnan(times[row]), "%s:%d: the row has no onset in '%s'",
            table->path, table_line(table, row), text);
    onsets[row] += own ? own[row] : time;
  }
  return PERCEPT_OK;
}

static Status subtract_onsets(const Table *table, const char *onset, const Grouping *series,
                              Clock *self) {
  g_autofree double *onsets = g_new0(double, table->rows);
  const bool from_start = g_str_equal(onset, "start") || g_str_has_prefix(onset, "start+");
  if (from_start) {
    TRY(count_from_row(table, series, NULL, onsets, self->starts));
    if (strchr(onset, '+'))
      TRY(add_time_or_column(table, strchr(onset, '+') + 1, onsets, self->starts));
  } else if (g_str_has_prefix(onset, "message=")) {
    TRY(count_from_row(table, series, strchr(onset, '=') + 1, onsets, self->starts));
  } else {
    TRY(add_time_or_column(table, onset, onsets, self->starts));
  }
  for (int row = 0; row < table->rows; row++) {
    self->starts[row] = rounded(self->starts[row] - onsets[row]);
    if (self->ends) self->ends[row] = rounded(self->ends[row] - onsets[row]);
  }
  return PERCEPT_OK;
}

/* An eye-tracker's clock starts elsewhere, and so may one whose first time is late. */
static Status check_counts_from_onset(const Table *table, int column, const Clock *self) {
  double first = INFINITY, last = -INFINITY;
  for (int row = 0; row < table->rows; row++) {
    first = fmin(first, self->starts[row]);
    last = fmax(last, self->starts[row]);
  }
  const bool is_late = first < last && first > last - first;
  REQUIRE(!self->ends && !table_is_named(table, column, TRACKER_CLOCK_NAMES) && !is_late,
          "%s: the times, from %.10g to %.10g, may not count from the word's onset. Give --onset 0 "
          "if they do, and otherwise its time or column, or start+TIME from each trial's first row",
          table->path, first, last);
  return PERCEPT_OK;
}

Status clock_read(const Table *table, const FixationOptions *options, const Grouping *series,
                  Clock *self) {
  const int role = table_has(table, GAZE_START) ? GAZE_START : GAZE_TIME;
  TRY(table_values(table, role, &self->starts));
  TRY(table_values(table, GAZE_END, &self->ends));
  TRY(read_options(options, self));
  return options->onset ? subtract_onsets(table, options->onset, series, self)
                        : check_counts_from_onset(table, table->column_of[role], self);
}

void clock_clear(Clock *self) {
  g_free(self->starts);
  g_free(self->ends);
}
