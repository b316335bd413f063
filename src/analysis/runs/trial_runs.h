/* Gathers the runs of result files that have the user's trials, in the cells of pooling.h. */
#pragma once

#include "analysis/runs/sources.h"
#include "model/carried.h"

typedef struct {
  /* Sees each file before its runs, and names the outputs that are needed. */
  void (*begin_file)(const Results *results, GPtrArray *names, void *context);
  /* Optional: sees the user's own columns of a run's trials, just before the run is added. */
  Status (*see_columns)(const Carried *columns, void *context);
  Status (*add_run)(Ensemble *ensemble, Cell *cell, const Model *model, const Bundle *record,
                    void *context);
  void *context;
} TrialReader;

/* A run's values; NULL if it has none, as when only another cell's decoder gives the output. */
double *trial_values(const Model *model, const Bundle *record, const char *name);
/* For each trial, whether the model was trained on it, so that a reader must skip it; or NULL. */
bool *trials_trained_on(const Model *model, const Bundle *record);
/* A cell whose runs have no trials is left out. */
Status ensemble_read_trials(Ensemble *ensemble, const Sources *sources, const TrialReader *reader);
