/* Fills an ensemble from result files, or from other simulators' tables. */
#pragma once

#include "analysis/runs/ensemble.h"
#include "store/results.h"

typedef struct {
  const char *const *paths;
  const Model *const *models; /* both lists end with NULL */
  Status (*open_results)(const char *path, Results **results);
  const char *by;       /* the tables' factors, with commas; NULL if they are to be found */
  const char *encoding; /* of the tables; NULL for UTF-8 */
  char *const *cells;   /* the levels to keep, as KEY=LEVEL; NULL for all cells */
  bool of_trials;       /* the items are the user's trials */
  bool for_human_times, for_human_matrices; /* whether to keep the outputs that those need */
  FILE *notes;
} Sources;

/* Holds one file open at a time. Whatever differs between the runs becomes a factor, be it a key,
   an input file or the model's revision; runs that differ only in their seed are pooled. */
Status ensemble_read_results(Ensemble *ensemble, const Sources *sources);
/* Tables with a column each for the run, the item and the measure. */
Status ensemble_read_tables(Ensemble *ensemble, const Sources *sources);
