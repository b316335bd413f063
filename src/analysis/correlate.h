/* All that `percept correlate` does. */
#pragma once

#include "analysis/people/people_table.h"
#include "analysis/runs/sources.h"

typedef PerceptCorrelateOptions CorrelateOptions;

/* Collective: the first rank reads and prints, and all share the pairing of runs. `comm` may be
   MPI_COMM_NULL unless a matrix is wanted. */
Status correlate(Sources sources, const CorrelateOptions *options, MPI_Comm comm, FILE *out);
