/* What the sources hold, which settles the analysis before their runs are read. */
#pragma once

#include "analysis/runs/sources.h"

typedef struct {
  const Model *model; /* NULL if the sources are tables */
  GStrv labels;       /* of its items; empty if each run has its own */
  /* For a model whose trials are items too: the files with trials, ending with NULL, and one
     without, or NULL. */
  const char **with_trials, *without_trials;
} Survey;

Status survey_sources(const Sources *sources, bool of_trials, Survey *survey);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)
