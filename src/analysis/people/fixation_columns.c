#include "analysis/people/fixation_columns.h"

#include <math.h>

#include "base/text.h"

#define CLOCK_NAMES "time timems ms msec t | timestamp binstarttime timefromtrialonset"
#define BIN_NAMES "timebin bin binindex"
#define TIME_NAMES CLOCK_NAMES " | " BIN_NAMES " | time* *time"
#define FIXATION_START_NAMES "currentfixstart fixstart fixationstart"
#define START_NAMES FIXATION_START_NAMES " | start starttime"
#define END_NAMES "currentfixend fixend fixationend | end endtime"
#define TRIAL_NAMES "trialindex | trial trialid trialnumber trialnr trialnum | triallabel | event"
#define LEFT_EYE_NAMES "leftinterestarealabel"
/* These name the area that was looked at, even where no share stands beside them. */
#define VIEWER_LABEL_NAMES                                                                         \
  "currentfixinterestarealabel interestarealabel ialabel | "                                       \
  "averageinterestarealabel | rightinterestarealabel | " LEFT_EYE_NAMES
#define LABEL_NAMES "aoi roi | " VIEWER_LABEL_NAMES
#define AREA_NAMES "role looktype | object picture | " LABEL_NAMES
#define MEAN_NAMES "meanfix fixprop"
#define COUNT_NAMES "sumfix samplesinaoi count counts"
#define PROPORTION_NAMES                                                                           \
  "fixation fixations proportion prop share looks fix percent " MEAN_NAMES                         \
  " | fixation* *fixation *fixations *proportion"
#define SHARE_NAMES PROPORTION_NAMES " | " COUNT_NAMES
#define TOTAL_NAMES "samplestotal nsamples binsamplecount | n total ntrials"
#define LOST_NAMES "trackloss"
#define RESPONSE_TIME_NAMES "*rt *latency reactiontime responsetime"
#define COMPETITOR_NAMES "cohort rhyme competitor comp unrelated distractor"
#define ADDED_WORDS                                                                                \
  "ia aoi roi p c prop proportion share percent pct fix fixation fixations looks sample count"

double truth_value(const char *cell) {
  if (g_ascii_strcasecmp(cell, "true") == 0) return 1;
  return g_ascii_strcasecmp(cell, "false") == 0 ? 0 : NAN;
}

bool column_holds_looks(const Table *table, int column) {
  for (int row = 0; row < table->rows; row++) {
    const char *cell = table_cell(table, row, column);
    if (!table_is_missing(cell))
      return !isnan(truth_value(cell)) || table_holds_numbers(table, column);
  }
  return false;
}

/* Data Viewer's SAMPLE_COUNT_% is a share, and R writes its % as a point. */
bool column_is_of_counts(const Table *table, int column) {
  return table_is_named(table, column, COUNT_NAMES " *c *count") &&
         !g_regex_match_simple("[%.]$", table->header[column], 0, 0);
}

char *area_name(const char *written) {
  g_auto(GStrv) words =
      g_regex_split_simple("[^\\pL\\pM\\pN]+|(?<=\\p{Ll})(?=\\p{Lu})", written, 0, 0);
  g_autoptr(GString) name = g_string_new(NULL);
  for (char **word = words; *word; word++) {
    g_autofree char *folded = text_fold(*word);
    const bool is_eye = word[1] && g_str_equal(word[1], "IA") && word == words &&
                        text_listed("left right average", folded);
    if (!is_eye && !text_listed(ADDED_WORDS, folded)) g_string_append(name, folded);
  }
  if (g_str_equal(name->str, "targ")) return g_strdup("target");
  return name->len ? g_strdup(name->str) : text_fold(written);
}

static bool has_looks(const Table *table, const char *names) {
  for (int c = 0; c < table->columns; c++)
    if (table_is_named(table, c, names) && column_holds_looks(table, c)) return true;
  return false;
}

/* One competitor's column alone may well be a property of words, such as a cohort's size. */
static bool has_area_columns(const Table *table) {
  int competitors = 0;
  for (int c = 0; table->header && c < table->columns; c++) {
    if (!column_holds_looks(table, c)) continue;
    g_autofree char *name = area_name(table->header[c]);
    if (g_str_equal(name, "target")) return true;
    if (g_regex_match_simple("^IA_.+_[CP]$|IA_\\d+_SAMPLE_COUNT", table->header[c], 0, 0))
      return true;
    competitors += text_listed(COMPETITOR_NAMES, name);
  }
  return competitors > 1;
}

static bool is_response_time(const Table *table, int column) {
  return table_is_named(table, column, RESPONSE_TIME_NAMES);
}

static bool has_clock(const Table *table) {
  for (int c = 0; c < table->columns; c++)
    if (table_is_named(table, c, TIME_NAMES) && !is_response_time(table, c)) return true;
  return false;
}

static bool has_spans(const Table *table) {
  return table_has_named(table, START_NAMES) && table_has_named(table, END_NAMES) &&
         !table_has_named(table, "time");
}

bool holds_times_too(const Table *table) {
  return has_spans(table) && has_looks(table, RESPONSE_TIME_NAMES);
}

bool holds_fixations(const Table *table) {
  if (has_spans(table) && (table_has_named(table, LABEL_NAMES) || has_area_columns(table)))
    return true;
  if (has_spans(table) && table_has_named(table, FIXATION_START_NAMES))
    return !holds_times_too(table);
  if (table_has_named(table, CLOCK_NAMES " " BIN_NAMES) && table_has_named(table, LABEL_NAMES))
    return true;
  const bool timed = has_clock(table);
  if (!timed && has_looks(table, RESPONSE_TIME_NAMES)) return false;
  return (table_has_named(table, AREA_NAMES) &&
          has_looks(table, timed ? SHARE_NAMES : PROPORTION_NAMES)) ||
         has_looks(table, MEAN_NAMES " " LOST_NAMES) || has_area_columns(table);
}

static bool holds_no_looks(const Table *table, int column) {
  return !column_holds_looks(table, column);
}

/* Such as FixationID, or the duration of the fixation that a sample belongs to. */
static bool is_no_share(const Table *table, int column) {
  return holds_no_looks(table, column) ||
         table_is_named(table, column, "*id *index *number *duration *start *end *x *y *time");
}

/* VWPre's Event names the trial in every row, but an eye-tracker's marks a few moments. */
static bool marks_events(const Table *table, int column) {
  if (!table_is_named(table, column, "event")) return false;
  for (int row = 0; row < table->rows; row++)
    if (cell_is_blank(table, row, column)) return true;
  return false;
}

static Role column_of(const char *meaning, const char *names, const char *setting,
                      const char *chosen) {
  return (Role){
      .meaning = meaning, .names = names, .type = ROLE_LABEL, .setting = setting, .chosen = chosen};
}

static const char *sought_if(bool wanted) { return wanted ? NULL : "none"; }

/* Beside columns for the areas, one called `picture` or `AOI` is about something else. */
static bool rows_name_areas(const Table *table, const HumanOptions *options, bool spans) {
  const FixationOptions *chosen = &options->fixations;
  if (chosen->role) return !g_str_equal(chosen->role, "none");
  if (!table_has_named(table, AREA_NAMES)) return false;
  if (table_has_named(table, VIEWER_LABEL_NAMES) || !has_area_columns(table)) return true;
  return !spans && (chosen->share || options->count || has_looks(table, SHARE_NAMES));
}

Status gaze_columns_assign(Table *table, const HumanOptions *options) {
  const FixationOptions *chosen = &options->fixations;
  const bool spans = !options->time && has_spans(table);
  const bool named = rows_name_areas(table, options, spans);
  const char *share = chosen->share ? chosen->share : options->count;
  REQUIRE(table->header, "%s: fixations need a header that names the columns", table->path);
  REQUIRE(spans || options->time || has_clock(table),
          "%s holds no fixations: they need a column of times (--time-column), or the start and "
          "end of each fixation",
          table->path);
  Role roles[GAZE_COLUMNS] = {
      [GAZE_START] = column_of("starts", START_NAMES, NULL, sought_if(spans)),
      [GAZE_END] = column_of("ends", END_NAMES, NULL, sought_if(spans)),
      [GAZE_TIME] = column_of("times", TIME_NAMES, "--time-column", spans ? "none" : options->time),
      [GAZE_PARTICIPANT] = participant_role(options),
      [GAZE_TRIAL] = column_of("trials", TRIAL_NAMES, "--trial-column", options->trial),
      [GAZE_AREA] = column_of("roles", AREA_NAMES, "--role-column", named ? chosen->role : "none"),
      [GAZE_OTHER_EYE] =
          column_of("the other eye's", LEFT_EYE_NAMES, NULL, sought_if(named && !chosen->role)),
      [GAZE_SHARE] = column_of("fixations", SHARE_NAMES, "--share-column",
                               share ? share : sought_if(named && !spans)),
      [GAZE_TOTAL] = column_of("totals", TOTAL_NAMES, "--total-column", chosen->total),
      [GAZE_LOST] = column_of("lost samples", LOST_NAMES, NULL, NULL),
      [GAZE_MESSAGE] = column_of("messages", "samplemessage message", NULL,
                                 sought_if(chosen->onset && strchr(chosen->onset, '='))),
      [GAZE_ACCURACY] = column_of("accuracy", "", "--accuracy-column",
                                  options->accuracy ? options->accuracy : "none")};
  roles[GAZE_TIME].required = !spans;
  roles[GAZE_TIME].is_other = is_response_time;
  roles[GAZE_TRIAL].is_other = marks_events;
  roles[GAZE_SHARE].is_other = is_no_share;
  roles[GAZE_TOTAL].is_other = holds_no_looks;
  roles[GAZE_LOST].type = roles[GAZE_ACCURACY].type = ROLE_FLAG;
  TRY(table_assign(table, roles, GAZE_COLUMNS));
  REQUIRE(table_has(table, GAZE_AREA) || !table_has(table, GAZE_SHARE),
          "%s: no column says which picture the fixations in '%s' are to; name it with "
          "--role-column or, if all are to one, give --role target=%s instead",
          table->path, table->header[table->column_of[GAZE_SHARE]],
          table->header[table->column_of[GAZE_SHARE]]);
  return PERCEPT_OK;
}

GazeLayout gaze_layout(const Table *table) {
  if (!table_has(table, GAZE_AREA)) return LAYOUT_WIDE;
  return table_has(table, GAZE_SHARE) ? LAYOUT_LONG : LAYOUT_LABELS;
}
