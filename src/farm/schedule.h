/* The order of a design's jobs, their division into shards, and how many ranks each gets. */
#pragma once

#include "base/machine.h"
#include "study/design.h"

enum { MOST_SHARDS = 100000 };

typedef struct {
  const Study *study;
  Estimate *estimates; /* for each cell */
  int *group_sizes;    /* for each cell, after schedule_groups */
  GArray *jobs;        /* longest first */
} Schedule;

/* Checks every cell's inputs and estimates it. The jobs are those of part `shard` of `shards`. */
Status schedule_create(const Study *study, Assets *assets, int shard, int shards,
                       Schedule **schedule);
void schedule_destroy(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_destroy)

double schedule_seconds(const Schedule *schedule, int job);
double schedule_total_seconds(const Schedule *schedule);
int schedule_group_size(const Schedule *schedule, int job);
/* Gives a group of ranks to each run that would hold up the rest, or that needs their memory.
   Fails if a run cannot fit. */
Status schedule_groups(Schedule *schedule, Machine machine);
/* The most ranks that the jobs could keep busy at once. */
int64_t schedule_usable_ranks(const Schedule *schedule);
