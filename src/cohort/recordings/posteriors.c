#include "cohort/recordings/posteriors.h"

#include <math.h>

#include "cohort/words/vocabulary.h"
#include "sound/audio.h"

#define SILENCE_NAMES "sil silence sp pau h# <sil> [sil] spn nsn"
#define BLANK_NAMES "blank <blank> <blk> <pad> [pad]"

/* Rows of a table that was rounded to two places may miss 1 by so much. */
static const double SUM_TOLERANCE = 0.1;

/* The phone that a column is named after, with or without a digit of stress; or -1. */
static int phone_named(const char *name, const char *const *phones) {
  int phone = -1;
  if (phone_find(name, phones, &phone) == PERCEPT_OK) return phone;
  g_autofree char *upper = g_ascii_strup(name, -1);
  const size_t length = strlen(upper);
  if (!phone_is_arpabet(upper) || !g_ascii_isdigit(upper[length - 1])) return -1;
  upper[length - 1] = '\0';
  return text_find(upper, phones);
}

/* For each of the table's columns, that of the frames to which it is added, or -1. */
static Status match_columns(const Table *table, int time, const char *const *phones, int *targets) {
  const int silence = (int)g_strv_length((char **)phones);
  g_autofree bool *given = g_new0(bool, silence + 1);
  for (int c = 0; c < table->columns; c++) {
    g_autofree char *name = text_fold(table->header[c]);
    targets[c] = c == time || !name[0] ? -1 : phone_named(table->header[c], phones);
    if (targets[c] < 0 && text_listed(SILENCE_NAMES " " BLANK_NAMES, name)) targets[c] = silence;
    if (targets[c] >= 0) given[targets[c]] = true;
    const bool is_note = !name[0] || !table_holds_numbers(table, c) || table_counts_rows(table, c);
    REQUIRE(targets[c] >= 0 || c == time || is_note,
            "%s: the column '%s' is neither time, silence, nor a phone of the lexicon", table->path,
            table->header[c]);
  }
  for (int p = 0; p < silence; p++)
    REQUIRE(given[p], "%s: no column for the phone '%s'; phone_map can fold it into another",
            table->path, phones[p]);
  return PERCEPT_OK;
}

static Status read_column(const Table *table, int column, double **values) {
  TRY(table_numbers(table, column, values));
  for (int row = 0; row < table->rows; row++)
    REQUIRE(!isnan((*values)[row]), "%s:%d: no number in the column '%s'; is the file truncated?",
            table->path, table_line(table, row), table->header[column]);
  return PERCEPT_OK;
}

/* Turns the times into milliseconds. The unit is told by the mean step, which is under 1 in seconds
   and over 1 in milliseconds. */
static Status check_times(const Table *table, double *times, double *step) {
  REQUIRE(table->rows >= 2, "%s: at least two rows are needed", table->path);
  REQUIRE(times[0] >= 0, "%s:%d: the time is negative", table->path, table_line(table, 0));
  for (int row = 1; row < table->rows; row++)
    REQUIRE(times[row] > times[row - 1], "%s:%d: the time %g does not come after %g", table->path,
            table_line(table, row), times[row], times[row - 1]);
  *step = (times[table->rows - 1] - times[0]) / (table->rows - 1);
  REQUIRE(*step <= 0.5 || *step >= 2,
          "%s: the times rise by %g a row, and must be seconds or milliseconds, not frames",
          table->path, *step);
  const double unit = *step < 1 ? 1000 : 1;
  for (int row = 0; row < table->rows; row++) times[row] *= unit;
  *step *= unit;
  REQUIRE(times[table->rows - 1] + *step <= LONGEST_AUDIO_SECONDS * 1000.0,
          "%s: it is longer than the limit of %d minutes; cut it into utterances", table->path,
          LONGEST_AUDIO_SECONDS / 60);
  return PERCEPT_OK;
}

/* Whether the first row has a negative value and no positive one. */
static bool holds_logarithms(const Table *table, const int *targets) {
  double least = 0, most = 0;
  for (int c = 0; c < table->columns; c++) {
    double value = 0;
    if (targets[c] < 0 || !table_to_number(table_cell(table, 0, c), &value)) continue;
    least = fmin(least, value);
    most = fmax(most, value);
  }
  return least < 0 && most <= 0;
}

static Status add_column(const Table *table, int column, bool logarithms, int target,
                         Frames *rows) {
  g_autofree double *values = NULL;
  TRY(read_column(table, column, &values));
  for (int row = 0; row < table->rows; row++) {
    const double value = logarithms ? exp(values[row]) : values[row];
    REQUIRE(value >= 0 && value <= 1 + SUM_TOLERANCE,
            "%s:%d: %g, in the column '%s', is not a probability%s", table->path,
            table_line(table, row), values[row], table->header[column],
            logarithms ? "'s logarithm" : "");
    frames_row(rows, row)[target] += (float)value;
  }
  return PERCEPT_OK;
}

static Status read_rows(const Table *table, const int *targets, Frames *rows) {
  const int silence = rows->width - 1;
  const bool logarithms = holds_logarithms(table, targets);
  bool has_silence = false;
  for (int c = 0; c < table->columns; c++) {
    if (targets[c] >= 0) TRY(add_column(table, c, logarithms, targets[c], rows));
    has_silence |= targets[c] == silence;
  }
  for (int row = 0; row < table->rows; row++) {
    float *values = frames_row(rows, row);
    double sum = 0;
    for (int p = 0; p < rows->width; p++) sum += values[p];
    if (!has_silence && sum < 1) {
      values[silence] = (float)(1 - sum);
      sum = 1;
    }
    REQUIRE(fabs(sum - 1) <= SUM_TOLERANCE, "%s:%d: the probabilities add up to %.3g, and not to 1",
            table->path, table_line(table, row), sum);
    for (int p = 0; p < rows->width; p++) values[p] = (float)(values[p] / sum);
  }
  return PERCEPT_OK;
}

/* A frame has the row that holds at its middle. Well before the first row there is silence. */
static Frames on_grid(const Frames *rows, const double *times, double step) {
  const double slack = 1e-3; /* for the rounding of times */
  const int count = MAX(1, (int)((times[rows->count - 1] + step) / FRAME_MS + slack));
  const Frames frames = {g_new0(float, (size_t)count * rows->width), count, rows->width};
  for (int t = 0, row = 0; t < count; t++) {
    const double middle = (t + 0.5) * FRAME_MS + slack;
    while (row + 1 < rows->count && times[row + 1] <= middle) row++;
    if (middle < times[0] - step)
      frames_row(&frames, t)[frames.width - 1] = 1;
    else
      memcpy(frames_row(&frames, t), frames_row(rows, row), frames.width * sizeof(float));
  }
  return frames;
}

Status posteriors_parse(const char *path, GBytes *contents, const char *const *phones,
                        Frames *probabilities) {
  g_autofree char *text = NULL;
  g_autoptr(Table) table = NULL;
  TRY(text_decode(path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), &text));
  TRY(table_parse(path, text, HEADER_ALWAYS, &table));
  const int time = table_first_named(table, "time time* seconds");
  g_autofree char *outline = table_outline(table);
  REQUIRE(time >= 0, "%s: posteriors need a column called time; %s", path, outline);
  g_autofree int *targets = g_new0(int, table->columns);
  TRY(match_columns(table, time, phones, targets));
  g_autofree double *times = NULL;
  double step = 0;
  TRY(read_column(table, time, &times));
  TRY(check_times(table, times, &step));
  const int width = (int)g_strv_length((char **)phones) + 1;
  g_auto(Frames) rows = {g_new0(float, (size_t)table->rows *width), table->rows, width};
  TRY(read_rows(table, targets, &rows));
  *probabilities = on_grid(&rows, times, step);
  return PERCEPT_OK;
}
