#include "analysis/tables/fixation_tables.h"

#include <math.h>

#include "analysis/fits/gaze_runs.h"
#include "analysis/fits/gaze_scores.h"
#include "analysis/tables/tables.h"
#include "base/text.h"

static const char *const LISTENER_NAMES[LISTENER_KINDS] = {"model", "ideal", "exact", "no_lexicon"};
#define BASELINE_NAMES "unrelated distractor distracter filler control"

/* What the rows of all cells and groups have in common. */
typedef struct {
  const GazeRuns *runs;
  const Fixations *people;
  int baseline; /* the role that advantages are over; -1 if none is unrelated */
  Sheet *sheet;
} Tables;

/* The listeners of one cell, fitted to one group. */
typedef struct {
  const Cell *cell;
  int group;
  GazeFit of[LISTENER_KINDS];
} Fits;

static void start_row(const Tables *tables, const Fits *fits) {
  cell_add_columns(tables->runs->ensemble, fits->cell, "", tables->sheet);
  groups_add_columns(&tables->people->groups, fits->group, tables->sheet);
}

static void add_roles(const Tables *tables, const GazeFit *fit) {
  const SharedRoles *roles = &fit->people->roles;
  for (int role = 0; role < roles->count; role++) {
    g_autofree char *column = g_strconcat(roles->names[role], "_error", NULL);
    sheet_number(tables->sheet, column, gaze_error(fit->mean, fit->people, role), 3);
  }
  for (int role = 0; tables->baseline >= 0 && role < roles->count; role++) {
    if (role == tables->baseline || role == role_called(roles, "target")) continue;
    g_autofree char *column = g_strconcat(roles->names[role], "_advantage", NULL);
    g_autofree char *human_column = g_strconcat("human_", column, NULL);
    add_interval(tables->sheet, column, gaze_advantage(fit, role, tables->baseline), 3);
    add_interval(tables->sheet, human_column, people_advantage(fit->people, role, tables->baseline),
                 3);
  }
}

static void add_fit(const Tables *tables, const Fits *fits, ListenerKind listener) {
  const GazeFit *fit = &fits->of[listener], *null = &fits->of[BY_NO_LEXICON];
  Sheet *sheet = tables->sheet;
  start_row(tables, fits);
  sheet_text(sheet, "listener", LISTENER_NAMES[listener]);
  sheet_end_labels(sheet);
  sheet_number(sheet, "runs", fit->runs, 0);
  sheet_number(sheet, "times", fit->people->time_count, 0);
  add_interval(sheet, "rms_error", gaze_fit_error(fit), 4);
  add_roles(tables, fit);
  sheet_number(sheet, "sharpness", sharpness_at(fit->gaze.place), 3);
  sheet_number(sheet, "phone_time", fit->gaze.timed ? NAN : fit->gaze.phone_time, 2);
  sheet_number(sheet, "delay", fit->gaze.delay, 2);
  sheet_number(sheet, "lag", fit->gaze.lag, 2);
  sheet_number(sheet, "trials", fit->trials, 0);
  sheet_text(sheet, "intervals_over", fit->without ? "participants" : "runs");
  sheet_number(sheet, "n", fit->without ? fit->people->participants : fit->runs, 0);
  add_interval(sheet, "gain", fit == null ? NO_INTERVAL : gaze_gain(fit, null), 4);
  add_interval(sheet, "error_saved", fit == null ? NO_INTERVAL : gaze_error_saved(fit, null), 4);
  if (fit->people->roles.count == 1) {
    sheet_number(sheet, "floor", fit->range.floor, 3);
    sheet_number(sheet, "ceiling", fit->range.ceiling, 3);
  }
  sheet_end_row(sheet);
}

static void add_point(const Tables *tables, const Fits *fits, int role, int time) {
  const GazeFit *model = &fits->of[BY_MODEL];
  const Curves *people = model->people;
  const size_t at = (size_t)time * people->roles.count + role;
  Interval human = interval_of_mean(
      spread_of(people->of_participants + at, people->participants, model->points));
  human.value = people->shares[at];
  if (!has_enough_participants(people)) human.low = human.high = NAN;
  Sheet *sheet = tables->sheet;
  start_row(tables, fits);
  sheet_text(sheet, "role", people->roles.names[role]);
  sheet_number(sheet, "time", people->times[time], 2);
  sheet_end_labels(sheet);
  add_interval(sheet, "human", interval_within(human, 1), 3);
  add_interval(sheet, "model",
               interval_of_mean(spread_of(model->of_runs + at, model->runs, model->points)), 3);
  for (ListenerKind listener = BY_IDEAL; listener < LISTENER_KINDS; listener++)
    sheet_number(sheet, LISTENER_NAMES[listener], fits->of[listener].mean[at], 3);
  sheet_end_row(sheet);
}

/* Takes the fits on to another cell. A listener that is the same there keeps its fit. */
static void fit_cell(const Tables *tables, const Cell *cell, bool scored, Fits *fits) {
  const Curves *people = &tables->people->curves[fits->group];
  for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++) {
    if (fits->cell && gaze_runs_same(tables->runs, fits->cell, cell, fits->group, listener))
      continue;
    g_autoptr(GPtrArray) runs = gaze_runs_choices(tables->runs, cell, fits->group, listener);
    gaze_fit_clear(&fits->of[listener]);
    fits->of[listener] = gaze_fit_runs(runs, people, scored);
  }
  fits->cell = cell;
}

static void add_rows(const Tables *tables, const Fits *fits, bool curves) {
  const Curves *people = &tables->people->curves[fits->group];
  for (ListenerKind listener = 0; !curves && listener < LISTENER_KINDS; listener++)
    if (fits->of[listener].runs) add_fit(tables, fits, listener);
  for (int role = 0; curves && role < people->roles.count; role++) {
    if (!gaze_fit_has_role(&fits->of[BY_MODEL], role)) continue;
    for (int time = 0; time < people->time_count; time++) add_point(tables, fits, role, time);
  }
}

static void add_cells(const Tables *tables, bool curves) {
  const GazeRuns *runs = tables->runs;
  g_autofree Fits *fits = g_new0(Fits, runs->groups);
  for (int c = 0; c < cell_count(runs->ensemble); c++)
    for (int group = 0; group < runs->groups; group++) {
      fits[group].group = group;
      fit_cell(tables, cell_at(runs->ensemble, c), !curves, &fits[group]);
      add_rows(tables, &fits[group], curves);
    }
  for (int group = 0; group < runs->groups; group++)
    for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++)
      gaze_fit_clear(&fits[group].of[listener]);
}

static Status check_options(const PerceptCorrelateOptions *options, const Table *table) {
  const HumanOptions *human = &options->human;
  REQUIRE(!human->covariates,
          "--covariate does not apply to fixations, whose baseline is a listener with no lexicon; "
          "--group-column fits each value of a column apart");
  REQUIRE(human->kind || options->table || human->fixations.onset || !holds_times_too(table),
          "%s has both fixations and response times; give --human-kind fixations or times",
          table->path);
  return PERCEPT_OK;
}

static int find_baseline(const SharedRoles *roles) {
  for (int role = 0; role < roles->count; role++)
    if (text_listed(BASELINE_NAMES, roles->names[role])) return role;
  return -1;
}

static void note_limits(const SharedRoles *roles, FILE *notes) {
  const int competitors = roles->count - (role_called(roles, "target") >= 0);
  if (competitors && find_baseline(roles) < 0)
    fputs("No role is called unrelated, so none has an advantage over it.\n", notes);
  if (roles->count == 1) fputs("A single curve's floor and ceiling are fitted too.\n", notes);
  if (competitors < 2)
    fputs("There is no gain, which needs two roles other than the target.\n", notes);
}

Status print_fixations(const Sources *sources, const PerceptCorrelateOptions *options, Table *table,
                       FILE *out) {
  const bool curves = g_strcmp0(options->table, "curves") == 0;
  g_auto(Fixations) people = {0};
  g_auto(GazeRuns) runs = {0};
  TRY(check_options(options, table));
  TRY(fixations_find_groups(table, &options->human, &people));
  TRY(gaze_runs_read(sources, &people.groups, &runs));
  TRY(fixations_read_curves(table, &options->human, runs.roles, sources->notes, &people));
  if (!curves) note_limits(&people.curves->roles, sources->notes);
  g_autoptr(Sheet) sheet = sheet_create(out, options->csv);
  const Tables tables = {&runs, &people, find_baseline(&people.curves->roles), sheet};
  add_cells(&tables, curves);
  return PERCEPT_OK;
}
