/* Decides which runs of several result files belong in one cell. */
#pragma once

#include "analysis/runs/ensemble.h"
#include "store/results.h"

typedef struct Pool Pool;

Pool *pool_create(FILE *notes);
void pool_destroy(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_destroy)

/* The results must stay open while pool_cell is called. */
void pool_begin_file(Pool *pool, const Results *results);
/* Where a run of the current file goes, and its name. */
Cell *pool_cell(Pool *pool, int job, RunName *name);
/* Gives the ensemble its factors and cells. Fails if a run is there twice. */
Status pool_finish(Pool *pool, Ensemble *ensemble);
