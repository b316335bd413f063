#include "analysis/fits/choices.h"

#include <math.h>

#include "analysis/runs/item_outputs.h"
#include "analysis/runs/trial_runs.h"
#include "base/text.h"

static const double BLUNTEST = 0.01, SHARPEST = 40, LEAST_PROBABILITY = 1e-300;
enum { MOST_POSITIONS = 128, LONGEST_MS = 10000, SILENCE_MS = 100 };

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

static double value_of(const Choices *self, int place, int position, int role) {
  return role < self->roles ? self->values[index_of(self, place, position, role)] : NAN;
}

void step_rows_clear(StepRows *self) {
  g_free(self->trials);
  g_free(self->positions);
  g_free(self->roles);
  for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++)
    g_free(self->strengths[listener]);
}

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

static Status number_role(const char *name, GPtrArray *roles, int *role) {
  g_autofree char *folded = text_fold(name);
  guint place = 0;
  if (!g_ptr_array_find_with_equal_func(roles, folded, g_str_equal, &place)) {
    REQUIRE(roles->len < MOST_ROLES, "the trials are over the limit of %d roles for fixations",
            MOST_ROLES);
    place = roles->len;
    g_ptr_array_add(roles, g_steal_pointer(&folded));
  }
  *role = (int)place;
  return PERCEPT_OK;
}

/* Rows that are being taken from others. */
typedef struct {
  GArray *sources;   /* of int */
  GArray *positions; /* of double */
  GArray *early;     /* of bool: no step had been taken yet */
} Picks;

static Picks picks_create(void) {
  return (Picks){g_array_new(FALSE, FALSE, sizeof(int)), g_array_new(FALSE, FALSE, sizeof(double)),
                 g_array_new(FALSE, FALSE, sizeof(bool))};
}

static void picks_clear(Picks *self) {
  g_array_unref(self->sources);
  g_array_unref(self->positions);
  g_array_unref(self->early);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picks, picks_clear)

/* Of the trial whose rows are those from `first` up to `end`. */
static Status pick_positions(const StepRows *rows, const double *times, int first, int end,
                             Picks *picks) {
  REQUIRE(times[end - 1] <= LONGEST_MS, "trial %.0f is over the limit of %d s for fixations",
          rows->trials[first], LONGEST_MS / 1000);
  int roles = 1;
  while (first + roles < end && rows->positions[first + roles] == rows->positions[first]) roles++;
  const int last = MAX(1, (int)ceil((times[end - 1] + SILENCE_MS) / MS_A_POSITION) - 1);
  for (int position = 1, step = first; position <= last; position++) {
    const double now = position * MS_A_POSITION;
    while (step + 2 * roles <= end && times[step + roles] <= now) step += roles;
    for (int row = step; row < step + roles; row++) {
      g_array_append_val(picks->sources, row);
      g_array_append_vals(picks->positions, &(double){position}, 1);
      g_array_append_vals(picks->early, &(bool){times[step] > now}, 1);
    }
  }
  return PERCEPT_OK;
}

static StepRows rows_picked(const StepRows *rows, const Picks *picks) {
  const int count = (int)picks->sources->len;
  StepRows self = {.count = count,
                   .role_count = rows->role_count,
                   .timed = true,
                   .trials = g_new0(double, count + 1),
                   .positions = g_memdup2(picks->positions->data, count * sizeof(double)),
                   .roles = g_new0(int, count + 1)};
  for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++)
    self.strengths[listener] = rows->strengths[listener] ? g_new0(double, count + 1) : NULL;
  for (int i = 0; i < count; i++) {
    const int source = g_array_index(picks->sources, int, i);
    self.trials[i] = rows->trials[source];
    self.roles[i] = rows->roles[source];
    if (g_array_index(picks->early, bool, i)) continue;
    for (ListenerKind listener = 0; listener < LISTENER_KINDS; listener++)
      if (self.strengths[listener]) self.strengths[listener][i] = rows->strengths[listener][source];
  }
  return self;
}

/* Replaces the steps of recordings, which come at any times, by evenly spaced positions. */
static Status put_on_clock(const Model *model, const Bundle *record, const double *times,
                           StepRows *self) {
  g_autofree bool *trained_on = trials_trained_on(model, record);
  g_auto(Picks) picks = picks_create();
  for (int first = 0, end = 0; first < self->count; first = end) {
    while (end < self->count && self->trials[end] == self->trials[first]) end++;
    if (!trained_on || !trained_on[(int)self->trials[first] - 1])
      TRY(pick_positions(self, times, first, end, &picks));
  }
  REQUIRE(picks.sources->len, "the ear learnt from the recordings of all the trials");
  const StepRows timed = rows_picked(self, &picks);
  step_rows_clear(self);
  *self = timed;
  return PERCEPT_OK;
}

Status step_rows_read(const Model *model, const Bundle *record, GPtrArray *roles, StepRows *self) {
  const TrialOutputs *outputs = &model->items->trials;
  self->trials = item_output_values(model, record, outputs->step_trial, &self->count);
  if (!self->count) return PERCEPT_OK;
  self->positions = trial_values(model, record, outputs->position);
  self->roles = g_new0(int, self->count);
  for (ListenerKind listener = 0; listener < BY_NO_LEXICON; listener++)
    self->strengths[listener] = strengths_of(model, record, listener, self->count);
  self->strengths[BY_NO_LEXICON] = g_new0(double, self->count);
  g_autofree double *times = trial_values(model, record, outputs->step_ms);
  g_autofree const char **names = bundle_texts(record, outputs->role, NULL);
  for (int i = 0; i < self->count; i++) {
    TRY(number_role(names[i], roles, &self->roles[i]));
    REQUIRE(times || self->positions[i] < MOST_POSITIONS,
            "trial %.0f is over the limit of %d phones for fixations", self->trials[i],
            MOST_POSITIONS - 1);
    if (g_str_equal(roles->pdata[self->roles[i]], "target"))
      self->strengths[BY_NO_LEXICON][i] = self->positions[i];
  }
  self->role_count = (int)roles->len;
  if (!times) return PERCEPT_OK;
  /* No word's phones are matched exactly by an ear. */
  g_clear_pointer(&self->strengths[BY_EXACT], g_free);
  return put_on_clock(model, record, times, self);
}

/* The named words of a trial after one phone. */
typedef struct {
  int count, position;
  int roles[MOST_ROLES];
  double strengths[MOST_ROLES];
} Display;

typedef enum { BEFORE_WORD, DURING_WORD, AFTER_WORD } Phase;

static double odds_of(Phase phase, double sharpness, double shortfall) {
  if (phase == BEFORE_WORD || shortfall == 0) return 1;
  return phase == DURING_WORD ? exp(-sharpness * shortfall) : 0;
}

/* The choice after the word lasts to the end. */
static void add_choice(Choices *self, const double *sharpnesses, const Display *words,
                       Phase phase) {
  const int from = phase == BEFORE_WORD ? 0 : words->position + (phase == AFTER_WORD);
  const int to = phase == AFTER_WORD ? self->positions : from + 1;
  double highest = -INFINITY;
  for (int i = 0; i < words->count; i++) highest = fmax(highest, words->strengths[i]);
  for (int place = 0; place < SHARPNESSES; place++) {
    double odds[MOST_ROLES], total = 0;
    for (int i = 0; i < words->count; i++) {
      odds[i] = odds_of(phase, sharpnesses[place], highest - words->strengths[i]);
      total += odds[i];
    }
    for (int position = from; position < to; position++)
      for (int i = 0; i < words->count; i++)
        self->values[index_of(self, place, position, words->roles[i])] += odds[i] / total;
  }
}

static Display display_at(const StepRows *rows, const int *chosen, int most,
                          ListenerKind listener) {
  Display words = {.position = (int)rows->positions[chosen[0]]};
  for (; words.count < MIN(most, MOST_ROLES); words.count++) {
    const int row = chosen[words.count];
    if (rows->trials[row] != rows->trials[chosen[0]] || rows->positions[row] != words.position)
      break;
    words.roles[words.count] = rows->roles[row];
    words.strengths[words.count] = rows->strengths[listener][row];
  }
  return words;
}

/* A trial that names one word offers no choice, and is left out. */
Choices *choices_of_rows(const StepRows *rows, const int *chosen, int count,
                         ListenerKind listener) {
  if (!rows->strengths[listener]) return NULL;
  const int roles = rows->role_count;
  int positions = 1, trials_with[MOST_ROLES] = {0};
  double sharpnesses[SHARPNESSES];
  for (int place = 0; place < SHARPNESSES; place++) sharpnesses[place] = sharpness_at(place);
  for (int i = 0; i < count; i++) positions = MAX(positions, (int)rows->positions[chosen[i]] + 2);
  Choices *self = choices_create(positions, roles);
  self->timed = rows->timed;
  for (int first = 0, end = 0; first < count; first = end) {
    const Display words = display_at(rows, chosen + first, count - first, listener);
    end = first + words.count;
    if (words.count < 2) continue;
    if (words.position == 1) {
      self->trials++;
      for (int i = 0; i < words.count; i++) trials_with[words.roles[i]]++;
      add_choice(self, sharpnesses, &words, BEFORE_WORD);
    }
    add_choice(self, sharpnesses, &words, DURING_WORD);
    if (end == count || rows->trials[chosen[end]] != rows->trials[chosen[first]])
      add_choice(self, sharpnesses, &words, AFTER_WORD);
  }
  for (size_t at = 0; at < (size_t)SHARPNESSES * positions * roles; at++)
    self->values[at] = trials_with[at % roles] ? self->values[at] / trials_with[at % roles] : NAN;
  return self;
}

Choices *choices_mean(const Choices *const *runs, int count) {
  int positions = 0;
  for (int run = 0; run < count; run++) positions = MAX(positions, runs[run]->positions);
  Choices *mean = choices_create(positions, runs[0]->roles);
  mean->trials = runs[0]->trials;
  mean->timed = runs[0]->timed;
  for (int run = 0; run < count; run++)
    for (int place = 0; place < SHARPNESSES; place++)
      for (int position = 0; position < positions; position++)
        for (int role = 0; role < mean->roles; role++)
          mean->values[index_of(mean, place, position, role)] +=
              value_of(runs[run], place, position, role) / count;
  return mean;
}

static double between(double one, double other, double share) {
  return one + share * (other - one);
}

void choices_at(const Choices *self, double place, double position, const int *roles, int count,
                double *chosen) {
  position = CLAMP(position, 0, self->positions - 1);
  const int p = MIN((int)place, SHARPNESSES - 2), n = (int)position;
  const double *blunt = self->values + index_of(self, p, n, 0);
  const double *blunt_next = self->values + index_of(self, p, n + 1, 0);
  const double *sharp = self->values + index_of(self, p + 1, n, 0);
  const double *sharp_next = self->values + index_of(self, p + 1, n + 1, 0);
  for (int i = 0; i < count; i++) {
    const int role = roles[i];
    chosen[i] = role >= self->roles
                    ? NAN
                    : between(between(blunt[role], blunt_next[role], position - n),
                              between(sharp[role], sharp_next[role], position - n), place - p);
  }
}
