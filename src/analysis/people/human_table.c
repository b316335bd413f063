#include "analysis/people/human_table.h"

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

static Status assign_roles(Table *table, const HumanOptions *options) {
  const Role roles[HUMAN_ROLES] = {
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
                          .yes = "correct hit right ok cr correct_rejection richtig juste",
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

static bool is_filtered(const Table *table, int column, char **filters) {
  for (; filters && *filters; filters++) {
    g_autofree char *name = g_utf8_make_valid(*filters, (gssize)strcspn(*filters, "="));
    int filtered = -1;
    if (table_column(table, text_trim(name), "--where", &filtered) == PERCEPT_OK &&
        filtered == column)
      return true;
  }
  return false;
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
    const bool unused =
        accuracy < 0 && !options->accuracy && !is_filtered(table, c, options->filters);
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

Status human_table_parse(const HumanOptions *options, const char *text, bool with_nonwords,
                         Table **parsed) {
  TRY(people_table_parse(options, text, parsed));
  Table *table = *parsed;
  g_autofree bool *marked = g_new0(bool, table->rows);
  TRY(refuse_wide(table, options));
  TRY(assign_roles(table, options));
  TRY(refuse_other_marks(table, options));
  for (int row = 0; row < table->rows; row++) marked[row] = !table_text(table, row, HUMAN_ITEM)[0];
  table_drop(table, marked, "without a letter or word");
  TRY(drop_flagged(table, HUMAN_ACCURACY, NAN, "without an accuracy", marked));
  TRY(drop_flagged(table, HUMAN_ACCURACY, 0, "marked as errors", marked));
  if (!table_has(table, HUMAN_ACCURACY) && !options->accuracy) drop_all_wrong(table, marked);
  if (!with_nonwords) TRY(drop_flagged(table, HUMAN_LEXICALITY, 0, "marked as nonwords", marked));
  g_autofree char *reading = table_reading(table);
  REQUIRE(table->rows, "%s: no row is left after filtering (%s)", table->path, reading);
  return PERCEPT_OK;
}

bool human_table_has_trials(const Table *table) {
  for (int c = 0; c < table->columns; c++)
    if (table_is_named(table, c, "trial trialindex trialnumber trialnr thisn trialsthisn"))
      return true;
  return table_has(table, HUMAN_PARTICIPANT) || table_has(table, HUMAN_ACCURACY);
}
