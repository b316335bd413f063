/* The items on which a model is tested, as the analyses see them: labelled values by run and item.
   Only `axis` and `measure` are needed. Texts name outputs, unless stated otherwise. */
#pragma once

#include "model/model.h"
#include "model/pairs.h"
#include "model/responses.h"

enum { MOST_NEEDED = 3, MOST_PREDICTORS = 7, MOST_REPLACED = 3 };

/* A value for each item that is not stored, but follows from a run's outputs. */
typedef struct {
  const char *name;
  const char *needs[MOST_NEEDED + 1]; /* of which the first has a value for each item */
  void (*compute)(const Bundle *record, int items, double *values);
} Derived;

/* The outputs of the tables `trials` and `steps` that fixations and responses are compared with. */
typedef struct {
  const char *item;
  const char *step_trial, *position, *role;
  const char *score, *probability, *ideal_probability, *in_cohort;
  const char *step_ms; /* from the word's onset, for trials that take real time */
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
  /* Marks the items that the model was trained on, which enter no fit. */
  const char *trained_on;
  /* The baseline of a fit. A log frequency serves in place of a frequency. */
  const char *frequency, *log_frequency, *length, *is_word;

  /* For a ragged axis, on which each run has its own items. */
  const char *label; /* the text by which they are matched */
  const char *code;  /* an integer from 0 that stands for the label in all runs of a cell */
  bool may_repeat;   /* a run's values for one label are averaged */

  /* For people's times. On a ragged axis they may be for any part of a large vocabulary, and are
     compared with each predictor; otherwise they are expected for every item. */
  const char *spelling, *other_spellings; /* the latter are joined by | */
  const char *predictors[MOST_PREDICTORS + 1], *ideal_predictors[MOST_PREDICTORS + 1];
  /* A predictor or the length, and what takes its place where the items are recordings. */
  struct {
    const char *name, *replacement;
  } for_sound[MOST_REPLACED];
  /* The form in which a cell shows an item, if that is not its label. */
  char *(*shown_as)(const Parameters *parameters, const char *label);
  /* Each label's share in a table that the user names. */
  Status (*frequencies_from_table)(const char *table, const char *const *labels, double **shares);

  PairOutputs pairs;
  TrialOutputs trials;
  ResponseOutputs responses;
  /* The user's trials as items of their own, whose outputs may go by their columns' names. */
  const Items *of_trials;
};

static inline const char *items_noun(const Items *items) {
  return items->noun ? items->noun : items->axis;
}
