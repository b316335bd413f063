#include "analysis/people/time_columns.h"

#include <math.h>

#include "base/text.h"
#include "lexicon/counts.h"

#define ITEM_NAMES LETTER_NAMES "|" WORD_NAMES " target | stimulus stim | " ENTRY_NAMES " | -"
#define TIME_NAMES                                                                                 \
  "immediate immediatenaming immediatert rtimmediate | "                                           \
  "rt rts meanrt rtmean reactiontime responsetime resptime latency naming namingtime "             \
  "meanreactiontime meanresponsetime tr rz reaktionszeit tempsderéaction | "                      \
  "*rt *latency | mean ms msec time temps zeit"
#define ACCURACY_NAMES                                                                             \
  "correct accuracy acc corr iscorrect correcttrial korrekt richtig | *corr *acc *correct "        \
  "*accuracy"
#define TRIAL_NAMES "trial trialindex trialnumber trialnr triallabel thisn trialsthisn"
/* Of an eye-tracker's reports, which have a row for each fixation, saccade, area or sample. */
#define TRACKER_NAMES                                                                              \
  "currentfixstart currentfixend currentfixindex currentfixduration currentsacindex "              \
  "currentsacstarttime ialabel iaid sampleindex"
#define SUCCESS_CODES "correct hit right ok cr correct_rejection richtig juste"
#define ERROR_CODES                                                                                \
  "incorrect wrong error err miss missed timeout timed_out too_slow no_response noresponse fa "    \
  "false_alarm erreur fehler"

/* Shares or percentages, such as an item's mean accuracy or OpenSesame's running one. A few of them
   among `error_code`, which marks a single error, are slips in a column of codes. */
static bool holds_shares(const Table *table, int column, double error_code) {
  enum { ROWS_FOR_EACH_SLIP = 20 };
  int shares = 0, errors = 0;
  for (int row = 0; row < table->rows; row++) {
    double value = 0;
    if (!table_to_number(table_cell(table, row, column), &value)) continue;
    shares += value > 0 && value <= 100 && (value != floor(value) || value > 9) && value != 99;
    errors += value == error_code;
  }
  return shares > errors && (!errors || ROWS_FOR_EACH_SLIP * shares >= table->rows);
}

static bool holds_shares_correct(const Table *table, int column) {
  return holds_shares(table, column, 0);
}

static bool holds_no_numbers(const Table *table, int column) {
  return !table_holds_numbers(table, column);
}

/* Such as sd_rt or previous_rt. */
static bool is_derived_time(const Table *table, int column) {
  return table_is_named(table, column, "sd* se* sem* var* std* n* prev* previous* delayed*");
}

/* The column of accuracy, if that is to stand in for the times; otherwise -1. */
static int accuracy_as_measure(const Table *table, const HumanOptions *options, bool wanted) {
  const char *named = options->time ? options->time : wanted ? options->accuracy : NULL;
  if (!named) return wanted ? table_first_named(table, ACCURACY_NAMES) : -1;
  int column = -1;
  if (table_column(table, named, "", &column) != PERCEPT_OK) return -1;
  return !options->time || table_is_named(table, column, ACCURACY_NAMES) ? column : -1;
}

static Status assign_roles(Table *table, const HumanOptions *options, int accuracy) {
  Role roles[HUMAN_ROLES] = {
      [HUMAN_ITEM] = {.meaning = "letters or words",
                      .names = ITEM_NAMES,
                      .required = true,
                      .setting = "--item-column",
                      .chosen = options->item},
      [HUMAN_DELAYED] = {.meaning = "delayed times",
                         .names = "delayed delayednaming delayedrt rtdelayed",
                         .type = ROLE_NUMBER,
                         .setting = "--delayed-column",
                         .chosen = options->delayed},
      [HUMAN_TIME] = {.meaning = "times",
                      .names = TIME_NAMES,
                      .type = ROLE_NUMBER,
                      .required = true,
                      .setting = "--time-column",
                      .chosen = options->time,
                      .is_other = is_derived_time},
      [HUMAN_PARTICIPANT] = participant_role(options),
      [HUMAN_ACCURACY] = {.meaning = "accuracy",
                          .names = ACCURACY_NAMES,
                          .type = ROLE_FLAG,
                          .setting = "--accuracy-column",
                          .chosen = options->accuracy,
                          .yes = SUCCESS_CODES,
                          .no = ERROR_CODES,
                          .is_other = holds_shares_correct},
      [HUMAN_LEXICALITY] = {.meaning = "lexicality",
                            .names = "isword lexicality",
                            .type = ROLE_FLAG,
                            .yes = "word words w real mot wort",
                            .no = "nonword nonwords non_word nw pseudoword pseudo_word pseudo pw"},
      /* In a table of letters, `frequency` may well be a condition and not a count. */
      [HUMAN_FREQUENCY] = {.meaning = "frequencies",
                           .names = "frequency | freq | freqsubtlex | subtlwf | freqcount",
                           .type = ROLE_NUMBER,
                           .is_other = holds_no_numbers}};
  if (accuracy >= 0) {
    roles[HUMAN_TIME] = roles[HUMAN_ACCURACY];
    roles[HUMAN_TIME].is_other = NULL;
    if (options->time) roles[HUMAN_TIME].chosen = options->time;
    if (holds_shares_correct(table, accuracy)) roles[HUMAN_TIME].type = ROLE_NUMBER;
    roles[HUMAN_ACCURACY].chosen = "none";
    roles[HUMAN_DELAYED].chosen = "none";
  }
  return table_assign(table, roles, HUMAN_ROLES);
}

static Status refuse_wide(const Table *table, const HumanOptions *options) {
  int letters = 0;
  for (int c = 0; table->header && c < table->columns; c++)
    letters += g_utf8_strlen(table->header[c], -1) == 1 && table_holds_numbers(table, c);
  REQUIRE(options->time || letters < 3 || 2 * letters <= table->columns,
          "%s: the table is wide, with a column for each letter; give it a row for each letter or "
          "trial, with the columns letter, rt and participant",
          table->path);
  return PERCEPT_OK;
}

/* Drops the rows whose flag is `flag`, which may be NaN. */
static Status drop_flagged(Table *table, int role, double flag, const char *reason, bool *marked) {
  g_autofree double *flags = NULL;
  TRY(table_values(table, role, &flags));
  for (int row = 0; row < table->rows; row++)
    marked[row] = flags && (isnan(flag) ? isnan(flags[row]) : flags[row] == flag);
  table_drop(table, marked, reason);
  return PERCEPT_OK;
}

/* Whether a column says "incorrect" or the like in a row, and has few other things to say. */
static bool has_error_words(const Table *table, int column) {
  enum { MOST_CODES = 6 };
  g_autoptr(TextIndex) codes = text_index_create();
  bool found = false;
  for (int row = 0; row < table->rows; row++) {
    const char *cell = table_cell(table, row, column);
    if (text_index_find(codes, cell) >= 0) continue;
    if (text_index_add(codes, cell) >= MOST_CODES) return false;
    g_autofree char *code = text_fold(cell);
    found |= text_listed("incorrect wrong error miss timeout", code);
  }
  return found;
}

/* A table may mark its errors in a way that is not taken for accuracy unasked. */
static Status refuse_other_marks(const Table *table, const HumanOptions *options) {
  const int accuracy = table->column_of[HUMAN_ACCURACY];
  for (int c = 0; table->header && c < table->columns; c++) {
    const bool unused = accuracy < 0 && !options->accuracy && !is_filtered(table, c, options);
    const bool of_errors = table_is_named(table, c, "error err iserror incorrect wrong");
    const char *name = table->header[c];
    REQUIRE(!of_errors || holds_shares(table, c, 1) || !(unused || c == accuracy),
            "%s: '%s' seems to mark errors; keep the other trials with --where %s=VALUE, or all of "
            "them with --accuracy-column none",
            table->path, name, name);
    REQUIRE(!unused || c == table->column_of[HUMAN_ITEM] || !has_error_words(table, c),
            "%s: '%s' seems to mark errors; give --accuracy-column %s, or none to keep every trial",
            table->path, name, name);
  }
  return PERCEPT_OK;
}

/* Where accuracy is a share or a percentage, a row in which it is 0 has no correct response. */
static void drop_all_wrong(Table *table, bool *marked) {
  for (int c = 0; c < table->columns; c++) {
    if (!table_is_named(table, c, "correct accuracy acc")) continue;
    for (int row = 0; row < table->rows; row++)
      marked[row] = same_value(table_cell(table, row, c), "0");
    table_drop(table, marked, "with a share correct of 0");
  }
}

static bool repeats_row_above(const Table *table, int row, int trial_column) {
  const int columns[] = {table->column_of[HUMAN_PARTICIPANT], table->column_of[HUMAN_ITEM],
                         table->column_of[HUMAN_TIME], trial_column};
  for (size_t c = 0; c < G_N_ELEMENTS(columns); c++)
    if (columns[c] >= 0 &&
        !g_str_equal(table_cell(table, row, columns[c]), table_cell(table, row - 1, columns[c])))
      return false;
  return true;
}

/* A report with several rows for each trial repeats the trial's time in all of them, so that slow
   trials would weigh more. */
static Status count_each_trial_once(Table *table, const HumanOptions *options, bool of_accuracy,
                                    bool *marked) {
  if (!g_strcmp0(options->trial, "none")) return PERCEPT_OK;
  int trial_column = table_first_named(table, TRIAL_NAMES), repeats = 0;
  if (options->trial) TRY(table_column(table, options->trial, "--trial-column", &trial_column));
  for (int row = 0; row < table->rows; row++) {
    marked[row] = row && repeats_row_above(table, row, trial_column);
    repeats += marked[row];
  }
  if (trial_column >= 0 || table_has_named(table, TRACKER_NAMES)) {
    table_drop(table, marked, "that repeat a trial");
    return PERCEPT_OK;
  }
  REQUIRE(of_accuracy || 2 * repeats <= table->rows,
          "%s: most rows repeat the item and time above them, as if a trial had several; name the "
          "column of trials with --trial-column, or count every row with --trial-column none",
          table->path);
  return PERCEPT_OK;
}

static Status drop_errors(Table *table, const HumanOptions *options, bool *marked) {
  TRY(drop_flagged(table, HUMAN_ACCURACY, NAN, "without an accuracy", marked));
  TRY(drop_flagged(table, HUMAN_ACCURACY, 0, "marked as errors", marked));
  if (!table_has(table, HUMAN_ACCURACY) && !options->accuracy) drop_all_wrong(table, marked);
  return PERCEPT_OK;
}

bool holds_times(const Table *table, const HumanOptions *options) {
  return options->time || !table->header || table_has_named(table, TIME_NAMES);
}

Status time_table_prepare(Table *table, const HumanOptions *options, TimesWanted wanted,
                          bool *of_accuracy) {
  g_autofree bool *marked = g_new0(bool, table->rows);
  const int accuracy = accuracy_as_measure(table, options, wanted.accuracy);
  *of_accuracy = accuracy >= 0;
  TRY(refuse_wide(table, options));
  TRY(assign_roles(table, options, accuracy));
  if (!*of_accuracy) TRY(refuse_other_marks(table, options));
  for (int row = 0; row < table->rows; row++) marked[row] = !table_text(table, row, HUMAN_ITEM)[0];
  table_drop(table, marked, "without a letter or word");
  TRY(count_each_trial_once(table, options, *of_accuracy, marked));
  if (!*of_accuracy) TRY(drop_errors(table, options, marked));
  if (!wanted.nonwords) TRY(drop_flagged(table, HUMAN_LEXICALITY, 0, "marked as nonwords", marked));
  g_autofree char *reading = table_reading(table);
  REQUIRE(table->rows, "%s: no row is left after filtering (%s)", table->path, reading);
  return PERCEPT_OK;
}

bool time_table_has_trials(const Table *table) {
  return table_has(table, HUMAN_PARTICIPANT) || table_has(table, HUMAN_ACCURACY) ||
         table_is_named(table, table->column_of[HUMAN_TIME], "correct iscorrect corr *corr") ||
         table_has_named(table, TRIAL_NAMES);
}
