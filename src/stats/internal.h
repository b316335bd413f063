/* The internal correlation: the mean Pearson r over all pairs of runs, each pair over the items
   that both have. Pairs with fewer than three such items, or no variance, are left out. */
#pragma once

#include "base/comm.h"
#include "stats/run_values.h"

typedef struct {
  double r, low, high; /* a 95% interval, by the jackknife over runs */
  double pairs, excluded_pairs;
} Internal;

/* `times` is runs x items. */
Internal internal_correlation(const double *times, int runs, int items);

/* For the first rank of `helpers`, whose other ranks wait in internal_help to share long work.
   With MPI_COMM_NULL it works alone. */
Internal internal_of(const RunValues *values, MPI_Comm helpers);
/* Returns once the first rank has called internal_dismiss. */
void internal_help(MPI_Comm helpers);
void internal_dismiss(MPI_Comm helpers);

/* Collective. Gives the other ranks a copy of the first rank's values. */
void run_values_broadcast(MPI_Comm comm, RunValues *values);
