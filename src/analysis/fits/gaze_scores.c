#include "analysis/fits/gaze_scores.h"

#include <math.h>

enum { FEWEST_PARTICIPANTS = 3 };
static const double LEAST_PATTERN = 1e-9; /* below which it is rounding */

bool has_enough_participants(const Curves *people) {
  return people->participants >= FEWEST_PARTICIPANTS;
}

static void fit_without_each(GazeFit *self, const Choices *choices) {
  g_autofree double *shares = g_new(double, self->points);
  self->without = g_new(double, self->points * self->people->participants);
  for (int p = 0; p < self->people->participants; p++) {
    const Curves others = curves_without(self->people, p, shares);
    const Gaze gaze = gaze_refit(&self->gaze, choices, &others);
    gaze_predict(&gaze, choices, &others, self->without + p * self->points);
  }
}

GazeFit gaze_fit_runs(const GPtrArray *runs, const Curves *people, bool scored) {
  GazeFit self = {.people = people, .runs = (int)runs->len, .points = curves_points(people)};
  self.of_runs = g_new0(double, self.points *self.runs + 1);
  self.mean = g_new0(double, self.points);
  if (self.runs) {
    g_autofree Choices *mean = choices_mean((const Choices *const *)runs->pdata, self.runs);
    self.trials = mean->trials;
    self.gaze = gaze_fit(mean, people);
    if (people->roles.count == 1) self.range = gaze_range(&self.gaze, mean, people);
    if (scored && has_enough_participants(people)) fit_without_each(&self, mean);
    gaze_predict_runs(&self.gaze, mean, runs, people, self.of_runs);
  }
  for (size_t at = 0; at < self.points; at++)
    self.mean[at] = spread_of(self.of_runs + at, self.runs, self.points).mean;
  return self;
}

void gaze_fit_clear(GazeFit *self) {
  g_free(self->of_runs);
  g_free(self->mean);
  g_free(self->without);
}

bool gaze_fit_has_role(const GazeFit *fit, int role) {
  return spread_of(fit->mean + role, fit->people->time_count, fit->people->roles.count).n > 0;
}

static int units_of(const GazeFit *fit) {
  return fit->without ? fit->people->participants : fit->runs;
}

/* With each participant left out in turn, or else each run. */
static double *errors_without(const GazeFit *fit) {
  double *errors = g_new0(double, units_of(fit));
  g_autofree double *rest = g_new0(double, fit->points);
  for (int unit = 0; unit < units_of(fit); unit++) {
    const size_t first = unit * fit->points;
    if (fit->without) {
      const Curves others = curves_without(fit->people, unit, rest);
      errors[unit] = gaze_error(fit->without + first, &others, -1);
      continue;
    }
    for (size_t at = 0; at < fit->points; at++)
      rest[at] = (fit->mean[at] * fit->runs - fit->of_runs[first + at]) / (fit->runs - 1);
    errors[unit] = gaze_error(rest, fit->people, -1);
  }
  return errors;
}

Interval gaze_fit_error(const GazeFit *fit) {
  g_autofree double *without = errors_without(fit);
  const double error = gaze_error(fit->mean, fit->people, -1);
  return interval_within(jackknife(error, without, units_of(fit)), INFINITY);
}

/* Runs say nothing of how far people's curves can be trusted, so they give it no interval. */
Interval gaze_error_saved(const GazeFit *fit, const GazeFit *null) {
  const double saved =
      gaze_error(null->mean, fit->people, -1) - gaze_error(fit->mean, fit->people, -1);
  if (!fit->without) return (Interval){saved, NAN, NAN};
  g_autofree double *without = errors_without(null);
  g_autofree double *own = errors_without(fit);
  for (int p = 0; p < units_of(fit); p++) without[p] -= own[p];
  return jackknife(saved, without, units_of(fit));
}

/* Two roles' places at one time. */
typedef struct {
  size_t role, baseline;
} Lead;

static double lead_in(const double *shares, Lead at) {
  return shares[at.role] - shares[at.baseline];
}

static Lead greatest_lead(const double *shares, const Curves *people, int role, int baseline) {
  Lead peak = {role, baseline};
  for (size_t first = 0; first < curves_points(people); first += people->roles.count) {
    const Lead here = {first + role, first + baseline};
    if (lead_in(shares, here) > lead_in(shares, peak) || isnan(lead_in(shares, peak))) peak = here;
  }
  return peak;
}

static double *leads_in(const double *curves, int count, size_t points, Lead at) {
  double *leads = g_new0(double, count);
  for (int i = 0; i < count; i++) leads[i] = lead_in(curves + i * points, at);
  return leads;
}

Interval gaze_advantage(const GazeFit *fit, int role, int baseline) {
  const Lead peak = greatest_lead(fit->mean, fit->people, role, baseline);
  g_autofree double *leads =
      leads_in(fit->without ? fit->without : fit->of_runs, units_of(fit), fit->points, peak);
  return fit->without ? jackknife(lead_in(fit->mean, peak), leads, units_of(fit))
                      : interval_of_mean(spread_of(leads, fit->runs, 1));
}

Interval people_advantage(const Curves *people, int role, int baseline) {
  const Lead peak = greatest_lead(people->shares, people, role, baseline);
  const double lead = lead_in(people->shares, peak);
  if (!has_enough_participants(people)) return (Interval){lead, NAN, NAN};
  g_autofree double *leads =
      leads_in(people->of_participants, people->participants, curves_points(people), peak);
  const Interval own = interval_of_mean(spread_of(leads, people->participants, 1));
  return (Interval){lead, own.low + (lead - own.value), own.high + (lead - own.value)};
}

typedef struct {
  int count, roles[MOST_ROLES];
} Competitors;

typedef struct {
  double match, size;
} Pattern;

/* At the times that have every competitor. */
static Pattern pattern_of(const GazeFit *fit, const Competitors *competitors,
                          const double *listener, const double *null, const double *people) {
  const int roles = fit->people->roles.count;
  double squares = 0, products = 0, points = 0;
  for (size_t first = 0; first < fit->points; first += roles) {
    double mean = 0;
    bool complete = true;
    for (int i = 0; i < competitors->count; i++) {
      const size_t at = first + competitors->roles[i];
      mean += (listener[at] - null[at]) / competitors->count;
      complete &= !isnan(people[at] + mean);
    }
    if (!complete) continue;
    for (int i = 0; i < competitors->count; i++) {
      const size_t at = first + competitors->roles[i];
      const double difference = listener[at] - null[at] - mean;
      squares += difference * difference;
      products += difference * (people[at] - null[at]);
    }
    for (int role = 0; role < roles; role++) points += !isnan(null[first + role]);
  }
  const double size = sqrt(squares / points);
  return (Pattern){.match = size < LEAST_PATTERN ? 0 : products / points / size, .size = size};
}

static double gain_of(double match, double size) {
  return fabs(match) > size ? copysign(sqrt(size * (2 * fabs(match) - size)), match) : match;
}

Interval gaze_gain(const GazeFit *fit, const GazeFit *null) {
  const Curves *people = fit->people;
  Competitors competitors = {0};
  for (int role = 0; role < people->roles.count; role++)
    if (role != role_called(&people->roles, "target") && gaze_fit_has_role(fit, role))
      competitors.roles[competitors.count++] = role;
  if (competitors.count < 2) return NO_INTERVAL;
  const Pattern whole = pattern_of(fit, &competitors, fit->mean, null->mean, people->shares);
  if (!fit->without) return (Interval){gain_of(whole.match, whole.size), NAN, NAN};
  g_autofree double *matches = g_new(double, people->participants);
  for (int p = 0; p < people->participants; p++) {
    const size_t first = p * fit->points;
    matches[p] = pattern_of(fit, &competitors, fit->without + first, null->without + first,
                            people->of_participants + first)
                     .match;
  }
  const Interval match = interval_of_mean(spread_of(matches, people->participants, 1));
  return (Interval){gain_of(match.value, whole.size), gain_of(match.low, whole.size),
                    gain_of(match.high, whole.size)};
}
