/* Gathers the runs of result files that have the user's trials, in the cells of pooling.h. */
#pragma once

#include "analysis/sources.h"

typedef struct {
  /* Names the outputs that are needed. */
  void (*need)(const TrialOutputs *outputs, GPtrArray *names);
  Status (*add_run)(Ensemble *ensemble, Cell *cell, const Model *model, const Bundle *record,
                    void *context);
  void *context;
} TrialReader;

/* Whether the first source is a result file with trials that can be set beside people's. */
Status sources_have_trials(const Sources *sources, bool *have);
/* A cell whose runs have no trials is left out. */
Status ensemble_read_trials(Ensemble *ensemble, const Sources *sources, const TrialReader *reader);
