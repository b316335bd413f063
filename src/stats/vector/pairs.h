#pragma once

#include "kernels/kernels.h"
#include "stats/pair_sums.h"

enum { PANEL_RUNS = 16 };

struct PairKernels {
  /* Adds the r of each run from `first` up to `end` with each of a panel's, to the totals of both.
     The panel is items x PANEL_RUNS, aligned, with NaN for what is missing. */
  void (*correlate_panel)(const double *panel, PairTotals of_panel, SparseRuns runs,
                          PairTotals of_runs, int first, int end);
};
KERNEL_TABLE(PairKernels, pair_kernels)
