#include "analysis/tables/fixation_tables.h"

#include <math.h>

#include "analysis/fits/gaze.h"
#include "analysis/runs/trial_runs.h"
#include "base/text.h"
#include "stats/interval.h"

static const char *const LISTENER_NAMES[LISTENER_KINDS] = {"model", "ideal", "exact"};
#define BASELINE_NAMES "unrelated distractor distracter filler control"

static void need(const TrialOutputs *outputs, GPtrArray *names) {
  const char *const all[] = {outputs->step_trial, outputs->position,    outputs->role,
                             outputs->score,      outputs->probability, outputs->ideal_probability,
                             outputs->in_cohort};
  for (size_t i = 0; i < G_N_ELEMENTS(all); i++) g_ptr_array_add(names, (char *)all[i]);
}

/* A cell keeps each run's choices by each listener in turn; one that it lacks is empty. */
static Status add_run(Ensemble *ensemble G_GNUC_UNUSED, Cell *cell, const Model *model,
                      const Bundle *record, void *people) {
  for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++) {
    Choices *choices = NULL;
    TRY(choices_of_run(model, record, people, listener, &choices));
    g_ptr_array_add(
        cell->kept,
        g_bytes_new_take(choices, choices ? choices_bytes(choices->positions, choices->roles) : 0));
  }
  return PERCEPT_OK;
}

/* One listener's fitted curves. */
typedef struct {
  const Fixations *people;
  Gaze gaze;
  int runs;        /* 0 if the cell lacks the listener */
  size_t points;   /* times x roles */
  double *of_runs; /* runs x points */
  double *mean;
} Fit;

static void fit_clear(Fit *self) {
  g_free(self->of_runs);
  g_free(self->mean);
}

static Fit fit_listener(const Cell *cell, ListenerKind listener, const Fixations *people) {
  Fit self = {.people = people, .points = (size_t)people->time_count * people->role_count};
  g_autofree const Choices **runs = g_new0(const Choices *, cell->kept->len + 1);
  for (guint i = listener; i < cell->kept->len; i += LISTENER_KINDS)
    if (g_bytes_get_size(cell->kept->pdata[i]))
      runs[self.runs++] = g_bytes_get_data(cell->kept->pdata[i], NULL);
  self.of_runs = g_new0(double, self.runs *self.points + 1);
  self.mean = g_new0(double, self.points);
  g_autofree Choices *mean = self.runs ? choices_mean(runs, self.runs) : NULL;
  if (mean) self.gaze = gaze_fit(mean, people);
  for (int run = 0; run < self.runs; run++)
    gaze_predict(&self.gaze, runs[run], people, self.of_runs + run * self.points);
  for (size_t at = 0; at < self.points; at++)
    self.mean[at] = spread_of(self.of_runs + at, self.runs, self.points).mean;
  return self;
}

static bool has_role(const Fit *fit, int role) {
  return spread_of(fit->mean + role, fit->people->time_count, fit->people->role_count).n > 0;
}

/* The interval leaves out one run at a time, and keeps the constants. */
static Interval error_of(const Fit *fit) {
  g_autofree double *without = g_new0(double, fit->runs);
  g_autofree double *others = g_new0(double, fit->points);
  for (int run = 0; run < fit->runs; run++) {
    for (size_t at = 0; at < fit->points; at++)
      others[at] =
          (fit->mean[at] * fit->runs - fit->of_runs[run * fit->points + at]) / (fit->runs - 1);
    without[run] = gaze_error(others, fit->people, -1);
  }
  return jackknife(gaze_error(fit->mean, fit->people, -1), without, fit->runs);
}

static double lead_at(const double *shares, const Fixations *people, size_t time, int role,
                      int baseline) {
  return shares[time * people->role_count + role] - shares[time * people->role_count + baseline];
}

static int peak_time(const double *shares, const Fixations *people, int role, int baseline) {
  int peak = 0;
  for (int time = 1; time < people->time_count; time++) {
    const double best = lead_at(shares, people, peak, role, baseline);
    if (lead_at(shares, people, time, role, baseline) > best || isnan(best)) peak = time;
  }
  return peak;
}

/* The role's greatest lead over the baseline, for the listener and for people. */
static void add_advantage(Sheet *sheet, const Fit *fit, int role, int baseline) {
  const Fixations *people = fit->people;
  const char *name = people->roles->pdata[role];
  const int peak = peak_time(fit->mean, people, role, baseline);
  g_autofree double *leads = g_new0(double, fit->runs);
  for (int run = 0; run < fit->runs; run++)
    leads[run] = lead_at(fit->of_runs + run * fit->points, people, peak, role, baseline);
  const Interval lead = interval_of_mean(spread_of(leads, fit->runs, 1));
  g_autofree char *column = g_strconcat(name, "_advantage", NULL);
  g_autofree char *human_column = g_strconcat("human_", column, NULL);
  sheet_estimate(sheet, column, column, lead.value, lead.low, lead.high, 3);
  sheet_number(sheet, human_column,
               lead_at(people->shares, people, peak_time(people->shares, people, role, baseline),
                       role, baseline),
               3);
}

/* What the tables of all cells have in common. */
typedef struct {
  const Ensemble *ensemble;
  const Fixations *people;
  bool named[MOST_ROLES]; /* in the trials of some cell */
  int baseline;           /* the role that advantages are over; -1 if none is unrelated */
  Sheet *sheet;
} Tables;

static void add_fit(const Tables *tables, const Cell *cell, ListenerKind listener, const Fit *fit) {
  const Fixations *people = tables->people;
  Sheet *sheet = tables->sheet;
  const Interval error = error_of(fit);
  cell_add_columns(tables->ensemble, cell, "", sheet);
  sheet_text(sheet, "listener", LISTENER_NAMES[listener]);
  sheet_end_labels(sheet);
  sheet_number(sheet, "runs", fit->runs, 0);
  sheet_number(sheet, "times", people->time_count, 0);
  sheet_estimate(sheet, "rms_error", "rms_error", error.value, error.low, error.high, 3);
  for (int role = 0; role < people->role_count; role++) {
    g_autofree char *column = g_strconcat(people->roles->pdata[role], "_error", NULL);
    if (tables->named[role]) sheet_number(sheet, column, gaze_error(fit->mean, people, role), 3);
  }
  for (int role = 0; tables->baseline >= 0 && role < people->role_count; role++)
    if (tables->named[role] && role != tables->baseline &&
        !g_str_equal(people->roles->pdata[role], "target"))
      add_advantage(sheet, fit, role, tables->baseline);
  sheet_number(sheet, "sharpness", sharpness_at(fit->gaze.place), 3);
  sheet_number(sheet, "phone_time", fit->gaze.phone_time, 2);
  sheet_number(sheet, "delay", fit->gaze.delay, 2);
  sheet_number(sheet, "lag", fit->gaze.lag, 2);
  sheet_end_row(sheet);
}

static void add_curves(const Tables *tables, const Cell *cell, const Fit *fits) {
  const Fixations *people = tables->people;
  const Fit *model = &fits[BY_MODEL];
  Sheet *sheet = tables->sheet;
  for (int role = 0; role < people->role_count; role++)
    for (size_t time = 0; has_role(model, role) && time < (size_t)people->time_count; time++) {
      const size_t at = time * people->role_count + role;
      const Interval share =
          interval_of_mean(spread_of(model->of_runs + at, model->runs, model->points));
      cell_add_columns(tables->ensemble, cell, "", sheet);
      sheet_text(sheet, "role", people->roles->pdata[role]);
      sheet_number(sheet, "time", people->times[time], 2);
      sheet_end_labels(sheet);
      sheet_number(sheet, "human", people->shares[at], 3);
      sheet_estimate(sheet, "model", "model", share.value, share.low, share.high, 3);
      sheet_number(sheet, "ideal", fits[BY_IDEAL].mean[at], 3);
      sheet_number(sheet, "exact", fits[BY_EXACT].mean[at], 3);
      sheet_end_row(sheet);
    }
}

static Status find_roles(Tables *tables) {
  const Fixations *people = tables->people;
  for (int c = 0; c < cell_count(tables->ensemble); c++) {
    const Choices *choices =
        g_bytes_get_data(cell_at(tables->ensemble, c)->kept->pdata[BY_MODEL], NULL);
    for (int role = 0; choices && role < people->role_count; role++)
      tables->named[role] |= !isnan(choices->values[role]);
  }
  REQUIRE(memchr(tables->named, true, MOST_ROLES),
          "fixations need trials with competitors; name their columns in trial_roles");
  for (int role = people->role_count - 1; role >= 0; role--) {
    if (!tables->named[role]) continue;
    const char *name = people->roles->pdata[role];
    if (text_listed(BASELINE_NAMES, name)) tables->baseline = role;
    for (size_t time = 0; time < (size_t)people->time_count; time++) {
      const double share = people->shares[time * people->role_count + role];
      REQUIRE(!(share < 0 || share > LARGEST_SHARE), "%s: at the time %g, '%s' has a share of %g",
              people->path, people->times[time], name, share);
    }
  }
  return PERCEPT_OK;
}

Status print_fixations(const Sources *sources, const PerceptCorrelateOptions *options, Table *table,
                       FILE *out) {
  const bool curves = g_strcmp0(options->table, "curves") == 0, csv = options->csv;
  g_autoptr(Fixations) people = NULL;
  TRY(fixations_parse(table, &options->human, sources->notes, &people));
  g_autoptr(Ensemble) ensemble = ensemble_create(NULL, TRANSFORM_NONE);
  TRY(ensemble_read_trials(
      ensemble, sources,
      &(TrialReader){.need = need, .add_run = add_run, .context = (void *)people}));
  Tables tables = {.ensemble = ensemble, .people = people, .baseline = -1};
  TRY(find_roles(&tables));
  if (tables.baseline < 0 && !curves)
    fputs("No role is called unrelated, so none has an advantage over it.\n", sources->notes);
  g_autoptr(Sheet) sheet = sheet_create(out, csv);
  tables.sheet = sheet;
  for (int c = 0; c < cell_count(ensemble); c++) {
    const Cell *cell = cell_at(ensemble, c);
    Fit fits[LISTENER_KINDS];
    for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++) {
      fits[listener] = fit_listener(cell, listener, people);
      if (!curves && fits[listener].runs) add_fit(&tables, cell, listener, &fits[listener]);
    }
    if (curves) add_curves(&tables, cell, fits);
    for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++)
      fit_clear(&fits[listener]);
  }
  return PERCEPT_OK;
}
