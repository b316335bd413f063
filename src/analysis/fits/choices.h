/* A listener's choice among the named words of a trial, after each phone (Luce's rule):

       choice of w = exp(sharpness x strength of w) / the sum over the named words

   A strength is a log probability, or a score where there is none; the exact listener's is 1 in the
   cohort and 0 outside. With no lexicon, the target's is the number of phones heard and every
   competitor's is 0. Before the word all are alike. In the silence after it, which counts as one
   more phone, the listener decides for the strongest. The choices are averaged over the trials, and
   are tabulated for a range of sharpnesses.

   For sound, a position is not a phone but MS_A_POSITION from the word's onset, and has the choice
   after the last step that had then been taken. */
#pragma once

#include "analysis/people/fixation_roles.h"
#include "model/items.h"

typedef enum { BY_MODEL, BY_IDEAL, BY_EXACT, BY_NO_LEXICON, LISTENER_KINDS } ListenerKind;
enum { SHARPNESSES = 49, MS_A_POSITION = 20 };

/* One block of memory, which g_free frees. */
typedef struct {
  int positions; /* 0 phones heard, and then each number up to the longest trial's silence */
  int roles, trials;
  bool timed;      /* the trials are sound */
  double values[]; /* sharpness x position x role; NaN for a role that no trial has */
} Choices;

static inline size_t choices_bytes(int positions, int roles) {
  return sizeof(Choices) + sizeof(double) * SHARPNESSES * positions * roles;
}
/* At a place from 0 to SHARPNESSES - 1. */
double sharpness_at(double place);

/* A run's rows of `steps`, which come by trial and then by position. Trials that were trained on
   have none. */
typedef struct {
  int count, role_count;
  bool timed;
  double *trials, *positions;
  int *roles;
  double *strengths[LISTENER_KINDS]; /* NULL for a listener that the run lacks */
} StepRows;

/* Numbers the roles by their place in `roles`, to which it adds the folded names of new ones. */
Status step_rows_read(const Model *model, const Bundle *record, GPtrArray *roles, StepRows *rows);
void step_rows_clear(StepRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepRows, step_rows_clear)

/* Among the rows that `chosen` numbers, in their order. NULL if the run lacks that listener. */
Choices *choices_of_rows(const StepRows *rows, const int *chosen, int count, ListenerKind listener);
Choices *choices_mean(const Choices *const *runs, int count);
/* Fills the choice of each of `roles`, which number the trials' roles. It is interpolated in place
   and position, and past the last position stays as it was. */
void choices_at(const Choices *choices, double place, double position, const int *roles, int count,
                double *chosen);
