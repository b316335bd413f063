#include "analysis/fits/choices.h"

#include <math.h>

#include "analysis/runs/item_outputs.h"
#include "analysis/runs/trial_runs.h"
#include "base/text.h"

static const double BLUNTEST = 0.01, SHARPEST = 40, LEAST_PROBABILITY = 1e-300;
enum { MOST_POSITIONS = 128 };

double sharpness_at(double place) {
  return BLUNTEST * pow(SHARPEST / BLUNTEST, place / (SHARPNESSES - 1));
}

static size_t index_of(const Choices *self, int place, int position, int role) {
  return ((size_t)place * self->positions + MIN(position, self->positions - 1)) * self->roles +
         role;
}

static Choices *choices_create(int positions, int roles) {
  Choices *self = g_malloc0(choices_bytes(positions, roles));
  self->positions = positions;
  self->roles = roles;
  return self;
}

/* The rows of `steps`, which come by trial and then by position. */
typedef struct {
  int count;
  double *trials, *positions, *strengths;
  int *roles;
} StepRows;

static void step_rows_clear(StepRows *self) {
  g_free(self->trials);
  g_free(self->positions);
  g_free(self->strengths);
  g_free(self->roles);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepRows, step_rows_clear)

static double *strengths_of(const Model *model, const Bundle *record, ListenerKind listener,
                            int count) {
  const TrialOutputs *outputs = &model->items->trials;
  if (listener == BY_EXACT) return trial_values(model, record, outputs->in_cohort);
  double *strengths = trial_values(
      model, record, listener == BY_IDEAL ? outputs->ideal_probability : outputs->probability);
  for (int i = 0; strengths && i < count; i++)
    strengths[i] = log(fmax(strengths[i], LEAST_PROBABILITY));
  return strengths || listener == BY_IDEAL ? strengths
                                           : trial_values(model, record, outputs->score);
}

static Status number_roles(StepRows *rows, const char *const *names, const Fixations *fixations) {
  g_autoptr(TextIndex) known = text_index_of((const char *const *)fixations->roles->pdata);
  rows->roles = g_new0(int, rows->count + 1);
  for (int i = 0; i < rows->count; i++) {
    g_autofree char *folded = text_fold(names[i]);
    rows->roles[i] = text_index_find(known, folded);
    REQUIRE(rows->roles[i] >= 0, "%s has no fixations for the trials' role '%s'", fixations->path,
            names[i]);
    REQUIRE(rows->positions[i] < MOST_POSITIONS,
            "trial %.0f is over the limit of %d phones for fixations", rows->trials[i],
            MOST_POSITIONS - 1);
  }
  return PERCEPT_OK;
}

typedef enum { BEFORE_WORD, DURING_WORD, AFTER_WORD } Phase;

static double odds_of(Phase phase, int place, double shortfall) {
  if (phase == DURING_WORD) return exp(-sharpness_at(place) * shortfall);
  return phase == BEFORE_WORD || shortfall == 0;
}

/* Adds the choice among the `count` rows from `first`. That after the word lasts to the end. */
static void add_choice(Choices *self, const StepRows *rows, int first, int count, Phase phase) {
  const double *strengths = rows->strengths + first;
  const int from = phase == BEFORE_WORD ? 0 : (int)rows->positions[first] + (phase == AFTER_WORD);
  const int to = phase == AFTER_WORD ? self->positions : from + 1;
  double highest = -INFINITY;
  for (int i = 0; i < count; i++) highest = fmax(highest, strengths[i]);
  for (int place = 0; place < SHARPNESSES; place++) {
    double odds[MOST_ROLES], total = 0;
    for (int i = 0; i < count; i++) {
      odds[i] = odds_of(phase, place, highest - strengths[i]);
      total += odds[i];
    }
    for (int position = from; position < to; position++)
      for (int i = 0; i < count; i++)
        self->values[index_of(self, place, position, rows->roles[first + i])] += odds[i] / total;
  }
}

/* A trial that names one word offers no choice, and is left out. */
static Choices *tabulate(const StepRows *rows, int roles) {
  int positions = 1, trials_with[MOST_ROLES] = {0};
  for (int i = 0; i < rows->count; i++) positions = MAX(positions, (int)rows->positions[i] + 2);
  Choices *self = choices_create(positions, roles);
  for (int first = 0, end = 0; first < rows->count; first = end) {
    while (end < rows->count && end - first < MOST_ROLES &&
           rows->trials[end] == rows->trials[first] &&
           rows->positions[end] == rows->positions[first])
      end++;
    if (end - first < 2) continue;
    const int position = (int)rows->positions[first];
    const bool last = end == rows->count || rows->trials[end] != rows->trials[first];
    if (position == 1) add_choice(self, rows, first, end - first, BEFORE_WORD);
    for (int i = first; position == 1 && i < end; i++) trials_with[rows->roles[i]]++;
    add_choice(self, rows, first, end - first, DURING_WORD);
    if (last) add_choice(self, rows, first, end - first, AFTER_WORD);
  }
  for (size_t at = 0; at < (size_t)SHARPNESSES * positions * roles; at++)
    self->values[at] = trials_with[at % roles] ? self->values[at] / trials_with[at % roles] : NAN;
  return self;
}

Status choices_of_run(const Model *model, const Bundle *record, const Fixations *fixations,
                      ListenerKind listener, Choices **choices) {
  const TrialOutputs *outputs = &model->items->trials;
  g_auto(StepRows) rows = {0};
  rows.trials = item_output_values(model, record, outputs->step_trial, &rows.count);
  rows.positions = trial_values(model, record, outputs->position);
  rows.strengths = strengths_of(model, record, listener, rows.count);
  if (!rows.strengths) return PERCEPT_OK;
  g_autofree const char **names = bundle_texts(record, outputs->role, NULL);
  TRY(number_roles(&rows, names, fixations));
  *choices = tabulate(&rows, fixations->role_count);
  return PERCEPT_OK;
}

Choices *choices_mean(const Choices *const *runs, int count) {
  int positions = 0;
  for (int run = 0; run < count; run++) positions = MAX(positions, runs[run]->positions);
  Choices *mean = choices_create(positions, runs[0]->roles);
  for (int run = 0; run < count; run++)
    for (int place = 0; place < SHARPNESSES; place++)
      for (int position = 0; position < positions; position++)
        for (int role = 0; role < mean->roles; role++)
          mean->values[index_of(mean, place, position, role)] +=
              runs[run]->values[index_of(runs[run], place, position, role)] / count;
  return mean;
}

static double between(double one, double other, double share) {
  return one + share * (other - one);
}

double choices_at(const Choices *self, double place, double position, int role) {
  position = CLAMP(position, 0, self->positions - 1);
  const int p = MIN((int)place, SHARPNESSES - 2), n = (int)position;
  const double *values = self->values;
  return between(between(values[index_of(self, p, n, role)], values[index_of(self, p, n + 1, role)],
                         position - n),
                 between(values[index_of(self, p + 1, n, role)],
                         values[index_of(self, p + 1, n + 1, role)], position - n),
                 place - p);
}
