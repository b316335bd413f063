/* The user's trials as one network meets them. */
#pragma once

#include "cohort/input/sequences.h"
#include "cohort/listeners/beliefs.h"

enum { TARGET = 0 };

typedef struct {
  CohortNetwork *network;
  size_t role_count;
  const char **roles, **items, **named, **forms; /* as in trials.h */
  int *named_words; /* beside `named`; NO_WORD if there is none, or it was not learnt */
  Sequences spoken;
  Sequences heard;          /* after any substitutions */
  const double *confusions; /* as in confusions.h, or NULL */
  Bundle *record;           /* NULL but on the first rank */
} Experiment;

/* Collective: these two present the trials, and record them through the next three. */
Status present_to_exact(const Experiment *experiment);
Status present_to_graded(const Experiment *experiment);

/* The columns of `trials` that every decoder has. */
void record_trial(const Experiment *experiment, int trial, int response, double time);
/* A response as `response` and `correct` show it, under the names of two outputs. */
void record_response(const Experiment *experiment, int trial, int response, const char *word_output,
                     const char *correct_output);
/* The same for `steps`. Returns false, and adds no row, if the trial has no word in the role. */
bool record_step(const Experiment *experiment, int trial, int position, int role, double score);
