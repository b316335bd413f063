/* What a study will cost, from the models' estimates scaled by a few short runs here. */
#pragma once

#include "farm/shards.h"

typedef struct {
  int cells, trainings; /* of the whole study */
  int runs, largest_group;
  int64_t usable_ranks; /* the most that the runs could keep busy at once */
  double core_seconds, seconds;
  double rank_bytes;     /* the most that one rank needs, with its part of what its node shares */
  double received_bytes; /* the most that a node gets from others during one run */
  double network_bytes_a_second; /* that it was assumed to get them at */
} Plan;

/* On one rank, after the model's start, for a resolved study. With shards, the plan is that of the
 * first. */
Status plan_study(const Study *study, Assets *assets, Machine machine, int shards, Plan *plan);
