/* The option --cell of `percept correlate`. */
#pragma once

#include "analysis/runs/ensemble.h"

/* Drops the cells that lack one of the levels, each given as KEY=LEVEL. `choices` may be NULL. */
Status ensemble_keep_cells(Ensemble *ensemble, char *const *choices);
