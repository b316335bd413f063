/* Divides a study among jobs that never talk to each other. The division follows from the study
   alone, so each part finds the same one, whatever it or the others have done before. */
#pragma once

#include "farm/schedule.h"

enum { MOST_SHARDS = 100000 };

typedef struct {
  int index, count; /* a whole study has the count 0 */
} Shard;

/* "I/N", or "" for a whole study. */
char *shard_name(Shard shard);
/* The part that each job is dealt to, for a schedule that still has all. */
int *shard_deal(const Schedule *schedule, int count);
/* Marks the jobs that are dealt to one part. */
bool *shard_jobs(const Schedule *schedule, Shard shard);
