#include "analysis/fits/gaze.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

#include "stats/moments.h"

enum { TICKS = 200, MOST_ITERATIONS = 500 };
static const double SMALLEST_SIMPLEX = 1e-3, LEAST_VARIATION = 1e-9;

static double last_time(const Curves *people) { return people->times[people->time_count - 1]; }

/* Fills (TICKS + 1) x roles. The lag is integrated exactly over each tick, for the choice at its
   middle. */
static void follow_ticks(const Gaze *gaze, const Choices *choices, const Curves *people,
                         double *course) {
  const double tick = last_time(people) / TICKS, kept = exp(-tick / gaze->lag);
  const int roles = people->roles.count, *named = people->roles.in_trials;
  choices_at(choices, gaze->place, 0, named, roles, course);
  for (int i = 0; i < TICKS; i++, course += roles) {
    const double heard = ((i + 0.5) * tick - gaze->delay) / gaze->phone_time;
    double *next = course + roles;
    choices_at(choices, gaze->place, heard, named, roles, next);
    for (int role = 0; role < roles; role++)
      next[role] = kept * course[role] + (1 - kept) * next[role];
  }
}

/* Where the gaze has left all the fitted pictures, they share alike whatever looks remain. */
static void scale_to_looks(const Curves *people, int fitted, const double *pooled, double *shares) {
  const size_t roles = people->roles.count;
  for (size_t t = 0; t < (size_t)people->time_count; t++) {
    double looking = 0, total = 0;
    for (size_t at = t * roles; at < (t + 1) * roles; at++) {
      if (isnan(pooled[at])) continue;
      looking += people->shares[at];
      total += pooled[at];
    }
    const double scale = isnormal(total) ? looking / total : 1;
    const double rest = isnormal(total) ? 0 : looking / fitted;
    for (size_t at = t * roles; at < (t + 1) * roles; at++) shares[at] = shares[at] * scale + rest;
  }
}

static GazeRange range_of(const Curves *people, const double *pooled) {
  Moments sums = {0};
  for (size_t at = 0; at < curves_points(people); at++)
    if (!isnan(pooled[at] + people->shares[at]))
      moments_add(&sums, 1, moments_of(pooled[at], people->shares[at]));
  const double variation = sums.xx - sums.x * sums.x / sums.n;
  const double slope =
      variation > LEAST_VARIATION ? fmax(0, sums.xy - sums.x * sums.y / sums.n) / variation : 0;
  const double least = (sums.y - slope * sums.x) / sums.n;
  return (GazeRange){least, least + slope};
}

static void stretch_to_curve(const Curves *people, const double *pooled, double *shares) {
  const GazeRange range = range_of(people, pooled);
  for (size_t at = 0; at < curves_points(people); at++)
    shares[at] = range.floor + (range.ceiling - range.floor) * shares[at];
}

static bool people_have(const Curves *people, int role) {
  for (size_t at = role; at < curves_points(people); at += people->roles.count)
    if (!isnan(people->shares[at])) return true;
  return false;
}

static void follow_roles(const Gaze *gaze, const Choices *choices, const Curves *people,
                         double *shares) {
  const size_t roles = people->roles.count;
  const double tick = last_time(people) / TICKS;
  double course[(TICKS + 1) * MOST_ROLES];
  follow_ticks(gaze, choices, people, course);
  for (size_t t = 0; t < (size_t)people->time_count; t++) {
    const double at = people->times[t] > 0 ? people->times[t] / tick : 0;
    const int i = MIN((int)at, TICKS - 1);
    const double *before = course + i * roles, *after = before + roles;
    for (size_t role = 0; role < roles; role++)
      shares[t * roles + role] = before[role] + (at - i) * (after[role] - before[role]);
  }
  for (size_t role = 0; role < roles; role++) {
    if (people_have(people, (int)role)) continue;
    for (size_t at = role; at < curves_points(people); at += roles) shares[at] = NAN;
  }
}

/* By the amounts that `pooled` needs, which may be the same array. */
static void scale_to_people(const Curves *people, const double *pooled, double *shares) {
  int fitted = 0;
  for (int role = 0; role < people->roles.count; role++) fitted += !isnan(pooled[role]);
  if (fitted > 1)
    scale_to_looks(people, fitted, pooled, shares);
  else
    stretch_to_curve(people, pooled, shares);
}

void gaze_predict(const Gaze *gaze, const Choices *choices, const Curves *people, double *shares) {
  follow_roles(gaze, choices, people, shares);
  scale_to_people(people, shares, shares);
}

void gaze_predict_runs(const Gaze *gaze, const Choices *mean, const GPtrArray *runs,
                       const Curves *people, double *shares) {
  g_autofree double *pooled = g_new0(double, curves_points(people));
  follow_roles(gaze, mean, people, pooled);
  for (guint run = 0; run < runs->len; run++) {
    double *own = shares + run * curves_points(people);
    follow_roles(gaze, runs->pdata[run], people, own);
    scale_to_people(people, pooled, own);
  }
}

GazeRange gaze_range(const Gaze *gaze, const Choices *choices, const Curves *people) {
  g_autofree double *shares = g_new0(double, curves_points(people));
  follow_roles(gaze, choices, people, shares);
  return range_of(people, shares);
}

double gaze_error(const double *shares, const Curves *people, int role) {
  double sum = 0, count = 0;
  const size_t points = curves_points(people), step = role < 0 ? 1 : people->roles.count;
  for (size_t at = MAX(role, 0); at < points; at += step) {
    const double error = shares[at] - people->shares[at];
    if (isnan(error)) continue;
    sum += error * error;
    count++;
  }
  return sqrt(sum / count);
}

typedef struct {
  const Choices *choices;
  const Curves *people;
  double *shares;
} Problem;

static double logistic(double x) { return 1 / (1 + exp(-x)); }

/* No curve of looks ends within 20 ms, or lasts 20 s. */
static double ms_in_unit_of(const Curves *people) { return last_time(people) > 20 ? 1 : 1e-3; }

static int constants_of(const Choices *choices) { return GAZE_CONSTANTS - choices->timed; }

/* Any point gives constants within their ranges; the times are at most the curves' length. */
static Gaze gaze_at(const gsl_vector *point, const Choices *choices, const Curves *people) {
  const double span = last_time(people), least = span / (10 * TICKS);
  const int count = constants_of(choices);
  Gaze gaze = {.timed = choices->timed};
  for (int i = 0; i < count; i++) gaze.point[i] = gsl_vector_get(point, i);
  gaze.place = (SHARPNESSES - 1) * logistic(gaze.point[0]);
  gaze.phone_time =
      gaze.timed ? MS_A_POSITION * ms_in_unit_of(people) : least + span * logistic(gaze.point[1]);
  gaze.delay = span * logistic(gaze.point[count - 2]);
  gaze.lag = least + span * logistic(gaze.point[count - 1]);
  return gaze;
}

static double error_at(const gsl_vector *point, void *context) {
  const Problem *problem = context;
  const Gaze gaze = gaze_at(point, problem->choices, problem->people);
  gaze_predict(&gaze, problem->choices, problem->people, problem->shares);
  const double error = gaze_error(problem->shares, problem->people, -1);
  return isfinite(error) ? error : 1;
}

/* Nelder and Mead's simplex. Returns the least error that it finds. */
static double descend(const Choices *choices, const Curves *people, const double *from, double step,
                      Gaze *best) {
  g_autofree double *shares = g_new(double, curves_points(people));
  const int count = constants_of(choices);
  gsl_multimin_function function = {
      .f = error_at, .n = count, .params = &(Problem){choices, people, shares}};
  gsl_multimin_fminimizer *simplex =
      gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, count);
  const double sizes[GAZE_CONSTANTS] = {step, step, step, step};
  const gsl_vector_const_view steps = gsl_vector_const_view_array(sizes, count);
  const gsl_vector_const_view start = gsl_vector_const_view_array(from, count);
  gsl_multimin_fminimizer_set(simplex, &function, &start.vector, &steps.vector);
  for (int i = 0; i < MOST_ITERATIONS && simplex->size > SMALLEST_SIMPLEX; i++)
    if (gsl_multimin_fminimizer_iterate(simplex) != GSL_SUCCESS) break;
  const double error = simplex->fval;
  *best = gaze_at(simplex->x, choices, people);
  gsl_multimin_fminimizer_free(simplex);
  return error;
}

Gaze gaze_fit(const Choices *choices, const Curves *people) {
  static const double starts[][GAZE_CONSTANTS] = {{-1, -2, -2, -2},     {0, -2, -1, -3},
                                                  {1, -2, -1, -2},      {0, -3, -1, -1},
                                                  {-0.5, -1.5, -3, -3}, {2, -1.5, -2, -3}};
  Gaze best = {0};
  double least_error = INFINITY;
  for (size_t s = 0; s < G_N_ELEMENTS(starts); s++) {
    Gaze found;
    const double without_phone_time[GAZE_CONSTANTS] = {starts[s][0], starts[s][2], starts[s][3]};
    const double *start = choices->timed ? without_phone_time : starts[s];
    const double error = descend(choices, people, start, 0.5, &found);
    if (error < least_error) best = found;
    least_error = fmin(least_error, error);
  }
  return best;
}

Gaze gaze_refit(const Gaze *near, const Choices *choices, const Curves *people) {
  Gaze found;
  descend(choices, people, near->point, 0.1, &found);
  return found;
}
