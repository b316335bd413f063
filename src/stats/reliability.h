/* How well the items' means over runs would agree with those of as many fresh runs. */
#pragma once

#include "stats/run_values.h"

typedef struct {
  double reliability;
  double runs_to_stabilise; /* at which it would be 0.95 */
} Reliability;

/* Of the plain means, in which a run counts by its own scale. */
Reliability reliability_of_means(const RunValues *values);
