/* The items on which a model is tested, as the analyses see them: labelled values by run and item.
   Only `axis` and `measure` are needed. Texts name outputs, unless stated otherwise. */
#pragma once

#include "model/model.h"
#include "model/pairs.h"

enum { MOST_NEEDED = 3, MOST_PREDICTORS = 7 };

/* A value for each item that is not stored, but follows from a run's outputs. */
typedef struct {
  const char *name;
  const char *needs[MOST_NEEDED + 1]; /* of which the first has a value for each item */
  void (*compute)(const Bundle *record, int items, double *values);
} Derived;

enum { TRIAL_MEASURES = 3 };

/* The columns of the tables `trials` and `steps` that can be fitted to people's times and
 * fixations. */
typedef struct {
  const char *item, *length, *log_frequency;
  const char *correct; /* missing for a pseudoword */
  /* The first of each is a time, which counts as the length plus one where it is missing. */
  const char *measures[TRIAL_MEASURES], *ideal_measures[TRIAL_MEASURES];
  const char *step_trial, *position, *role;
  const char *score, *probability, *ideal_probability, *in_cohort;
} TrialOutputs;

struct Items {
  const char *axis;    /* of the outputs that have a value for each item */
  const char *measure; /* the one that is correlated unless the user names another */

  const char *noun; /* what tables call an item, if not by its axis */
  /* The usual names, as in a Role, of the column of such items in a table of runs. */
  const char *table_columns;
  const Derived *derived; /* ends with an empty entry */
  /* What the stimuli alone would predict. Runs are also correlated with it partialled out. */
  const char *control;
  const char *frequency, *length;

  /* For a ragged axis, on which each run has its own items. */
  const char *label; /* the text by which they are matched */
  const char *code;  /* an integer from 0 that stands for the label in all runs of a cell */

  /* For people's times. With `spelling`, they may be for any part of a large vocabulary, and are
     compared with each predictor; otherwise they are expected for every item. */
  const char *spelling, *other_spellings; /* the latter are joined by | */
  const char *predictors[MOST_PREDICTORS + 1];
  /* The form in which a cell shows an item, if that is not its label. */
  char *(*shown_as)(const Parameters *parameters, const char *label);
  /* Each label's share in a table that the user names. */
  Status (*frequencies_from_table)(const char *table, const char *const *labels, double **shares);

  PairOutputs pairs;
  TrialOutputs trials;
};

static inline const char *items_noun(const Items *items) {
  return items->noun ? items->noun : items->axis;
}
