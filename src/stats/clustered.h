/* Means of observations that hang together by item and by participant, with 95% intervals that
   allow for both (Cameron, Gelbach & Miller 2011). */
#pragma once

#include "stats/interval.h"

/* Each observation's cluster, from 0 up to `count`. None is empty. */
typedef struct {
  int count;
  const int *of;
} Clustering;

typedef struct {
  int count;
  const double *weights; /* how often each was observed */
  Clustering items;
  Clustering participants, pairs; /* a pair is of an item and a participant */
} Observations;

/* With fewer than two participants, the interval is over items alone. */
Interval clustered_mean(const Observations *observations, const double *values);

/* The held-out gain in log likelihood from `added` more weights. The usual interval fails here:
   where those weights are useless, both the gain and its error shrink to nothing together. The
   square root of the gain in the `fitted` data does have a steady error, and 0 lies outside its
   interval just when a test of the added weights rejects. That interval is squared, and widened to
   hold the mean of `held_out`. */
Interval clustered_nested_gain(const Observations *observations, const double *held_out,
                               const double *fitted, int added);
