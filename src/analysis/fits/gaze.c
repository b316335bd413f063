#include "analysis/fits/gaze.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

enum { TICKS = 200, CONSTANTS = 4, MOST_ITERATIONS = 500 };
static const double SMALLEST_SIMPLEX = 1e-3;

static double last_time(const Fixations *people) { return people->times[people->time_count - 1]; }

/* The lag is integrated exactly over each tick, for the choice at its middle. */
static void follow_role(const Gaze *gaze, const Choices *choices, const Fixations *people, int role,
                        double *shares) {
  const double tick = last_time(people) / TICKS, kept = exp(-tick / gaze->lag);
  double course[TICKS + 1] = {choices_at(choices, gaze->place, 0, role)};
  for (int i = 0; i < TICKS; i++) {
    const double heard = ((i + 0.5) * tick - gaze->delay) / gaze->phone_time;
    course[i + 1] = kept * course[i] + (1 - kept) * choices_at(choices, gaze->place, heard, role);
  }
  for (size_t t = 0; t < (size_t)people->time_count; t++) {
    const double at = fmax(0, people->times[t] / tick);
    const int i = MIN((int)at, TICKS - 1);
    shares[t * people->role_count + role] = course[i] + (at - i) * (course[i + 1] - course[i]);
  }
}

void gaze_predict(const Gaze *gaze, const Choices *choices, const Fixations *people,
                  double *shares) {
  const size_t roles = people->role_count;
  for (int role = 0; role < people->role_count; role++)
    follow_role(gaze, choices, people, role, shares);
  for (size_t t = 0; t < (size_t)people->time_count; t++) {
    double looking = 0, total = 0;
    for (size_t at = t * roles; at < (t + 1) * roles; at++) {
      if (isnan(shares[at])) continue;
      looking += people->shares[at];
      total += shares[at];
    }
    for (size_t at = t * roles; at < (t + 1) * roles; at++) shares[at] *= looking / total;
  }
}

double gaze_error(const double *shares, const Fixations *people, int role) {
  double sum = 0, count = 0;
  for (int at = 0; at < people->time_count * people->role_count; at++) {
    const double error = shares[at] - people->shares[at];
    if (isnan(error) || (role >= 0 && at % people->role_count != role)) continue;
    sum += error * error;
    count++;
  }
  return sqrt(sum / count);
}

typedef struct {
  const Choices *choices;
  const Fixations *people;
  double *shares;
} Problem;

static double logistic(double x) { return 1 / (1 + exp(-x)); }

/* Any point gives constants within their ranges; the times are at most the curves' length. */
static Gaze gaze_at(const gsl_vector *point, const Fixations *people) {
  const double span = last_time(people), least = span / (10 * TICKS);
  return (Gaze){.place = (SHARPNESSES - 1) * logistic(gsl_vector_get(point, 0)),
                .phone_time = least + span * logistic(gsl_vector_get(point, 1)),
                .delay = span * logistic(gsl_vector_get(point, 2)),
                .lag = least + span * logistic(gsl_vector_get(point, 3))};
}

static double error_at(const gsl_vector *point, void *context) {
  const Problem *problem = context;
  const Gaze gaze = gaze_at(point, problem->people);
  gaze_predict(&gaze, problem->choices, problem->people, problem->shares);
  const double error = gaze_error(problem->shares, problem->people, -1);
  return isfinite(error) ? error : 1;
}

/* Nelder and Mead's simplex, from several starts. */
Gaze gaze_fit(const Choices *choices, const Fixations *people) {
  static const double starts[][CONSTANTS] = {{-1, -2, -2, -2},     {0, -2, -1, -3},
                                             {1, -2, -1, -2},      {0, -3, -1, -1},
                                             {-0.5, -1.5, -3, -3}, {2, -1.5, -2, -3}};
  static const double sizes[CONSTANTS] = {0.5, 0.5, 0.5, 0.5};
  g_autofree double *shares = g_new(double, (size_t)people->time_count * people->role_count);
  gsl_multimin_function function = {
      .f = error_at, .n = CONSTANTS, .params = &(Problem){choices, people, shares}};
  gsl_multimin_fminimizer *simplex =
      gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, CONSTANTS);
  const gsl_vector_const_view steps = gsl_vector_const_view_array(sizes, CONSTANTS);
  Gaze best = {0};
  double least_error = INFINITY;
  for (size_t s = 0; s < G_N_ELEMENTS(starts); s++) {
    const gsl_vector_const_view start = gsl_vector_const_view_array(starts[s], CONSTANTS);
    gsl_multimin_fminimizer_set(simplex, &function, &start.vector, &steps.vector);
    for (int i = 0; i < MOST_ITERATIONS && simplex->size > SMALLEST_SIMPLEX; i++)
      if (gsl_multimin_fminimizer_iterate(simplex) != GSL_SUCCESS) break;
    if (simplex->fval >= least_error) continue;
    least_error = simplex->fval;
    best = gaze_at(simplex->x, people);
  }
  gsl_multimin_fminimizer_free(simplex);
  return best;
}
