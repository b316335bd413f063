#pragma once

#include "kernels/kernels.h"
#include "stats/vector/pair_sums.h"

enum { PANEL_RUNS = 32 };

/* Each half is items x PANEL_RUNS, aligned, with 0 for what is missing. */
typedef struct {
  double *present, *values;
} Panel;

struct PairKernels {
  /* Adds the r of each run from `first` up to `end` with each of a panel's, to the totals of both.
   */
  void (*correlate_panel)(Panel panel, PairTotals of_panel, SparseRuns runs, PairTotals of_runs,
                          int first, int end);
};
KERNEL_TABLE(PairKernels, pair_kernels)
