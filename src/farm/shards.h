/* Divides a study among jobs that never talk to each other. Each part finds the same division. */
#pragma once

#include "farm/schedule.h"
#include "store/earlier.h"

enum { MOST_SHARDS = 100000 };

typedef struct {
  int index, count;
} Shard;

/* Marks the shard's jobs, by their numbers, in a schedule that still has all. Jobs of the
   `earlier` design, which may be NULL, stay in the parts that had them. */
bool *shard_jobs(const Schedule *schedule, Shard shard, const EarlierPart *earlier);
