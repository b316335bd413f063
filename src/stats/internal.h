/* The internal correlation: the mean Pearson r over all pairs of runs, each pair over the items
   that both have. Pairs with fewer than three such items, or no variance, are left out. */
#pragma once

typedef struct {
  double r, low, high; /* a 95% interval, by the jackknife over runs */
  double pairs, excluded_pairs;
  int usable_runs; /* those in at least one pair */
} Internal;

/* `times` is runs x items. No run-by-run matrix is formed. */
Internal internal_correlation(const double *times, int runs, int items);

/* Spearman and Brown's reliability of the mean of `runs` runs, and the runs that reach 0.95. */
double ensemble_reliability(double r, double runs);
double runs_to_stabilise(double r);
