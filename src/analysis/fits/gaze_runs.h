/* The choices of each run's listeners, for each group of people. Where the trials have a column of
   --group-column too, a group gets only the trials that have its value there. */
#pragma once

#include "analysis/fits/choices.h"
#include "analysis/runs/sources.h"

typedef struct {
  Ensemble *ensemble;
  GPtrArray *roles; /* of the trials, folded */
  int groups;
} GazeRuns;

Status gaze_runs_read(const Sources *sources, const Groups *groups, GazeRuns *runs);
void gaze_runs_clear(GazeRuns *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GazeRuns, gaze_runs_clear)
/* The Choices of the cell's runs that have the listener. */
GPtrArray *gaze_runs_choices(const GazeRuns *runs, const Cell *cell, int group,
                             ListenerKind listener);
/* Whether that listener chooses alike in two cells, as a baseline often does. */
bool gaze_runs_same(const GazeRuns *runs, const Cell *one, const Cell *other, int group,
                    ListenerKind listener);
