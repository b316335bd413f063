/* All that `percept correlate` does. */
#pragma once

#include "analysis/human.h"
#include "analysis/sources.h"

/* Each text is that of the option of the same name, or NULL. */
typedef struct {
  Sources sources; /* its two flags are set here */
  HumanOptions human;
  const char *measure, *transform, *frequency_table, *table, *matrix;
  int folds; /* 0 for no cross-validation */
  bool common_only, csv, overwrite;
} CorrelateOptions;

/* Collective: the first rank reads and prints, and all share the pairing of runs. `comm` may be
   MPI_COMM_NULL unless a matrix is wanted. */
Status correlate(const CorrelateOptions *options, MPI_Comm comm, FILE *out);
