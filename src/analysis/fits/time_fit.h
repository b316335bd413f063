/* The fit of some predictors to people's times, beside the join's baseline and a null. */
#pragma once

#include "analysis/fits/join.h"
#include "stats/interval.h"

typedef struct {
  const Join *join;
  const double *const *predictors;
  int count;        /* of those; 0 stands for a predictor that the cell lacks */
  const bool *kept; /* the rows that count; NULL for all */
  bool in_baseline; /* so that they have no gain */
} Question;

/* The question of how well one of the join's own predictors does. */
Question question_of(const Join *join, int predictor, const bool *kept);

/* These need a single predictor, and are otherwise NaN. */
typedef struct {
  Correlation linear, ranks;
  Correlation partial;     /* given the baseline */
  double slope, intercept; /* of people's measure on the predictor */
} Correlations;
Correlations fit_correlations(Question question);

typedef struct {
  int n; /* the items that have the baseline too */
  /* Shares of the variance of items that were left out of their own fit. */
  Interval held_out_r2;     /* of the predictors alone */
  double baseline_r2;       /* of the baseline alone */
  Interval gain;            /* what the predictors add to it */
  Interval null_gain;       /* the same when they are dealt to the items at random */
  Interval linear, partial; /* the correlations, with intervals over the participants */
} Evidence;
Evidence fit_evidence(Question question);

/* The highest correlation with the group's mean that any model could expect: the square root of
   that mean's reliability. NaN without participants. */
double noise_ceiling(const Join *join);
