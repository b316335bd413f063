/* Several of a model's results lined up with people's times for part of a large vocabulary. A
   spelling's value is the mean over the runs and over the items that are spelt so. */
#pragma once

#include "analysis/people/human.h"
#include "analysis/runs/ensemble.h"

/* Each array has a value for each of the people's items. */
typedef struct {
  double *values[MOST_PREDICTORS];
  double *lengths, *log_frequencies;
  int matched; /* the people's items on which the cell was tested */
} Predictions;

typedef struct {
  const Ensemble *ensemble;
  const Human *human;
  const char *names[MOST_PREDICTORS];
  int count;
  Predictions *cells;
} Predictors;

/* Takes the model's own predictors or, with `measure_alone`, the ensemble's measure. */
Status predictors_create(const Ensemble *ensemble, const Human *human, bool measure_alone,
                         Predictors **predictors);
void predictors_destroy(Predictors *predictors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Predictors, predictors_destroy)
