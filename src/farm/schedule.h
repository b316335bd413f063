/* The order of a design's jobs, and how many ranks each gets. The jobs of one run in cells that
   differ only in test keys are a task: they share one training, and stay together. */
#pragma once

#include "base/machine.h"
#include "study/design.h"

typedef struct {
  const Study *study;
  /* For each cell. */
  Estimate *estimates;
  int *trainings;   /* the first cell with the same training */
  double *seconds;  /* of a job, with its share of the training */
  int *group_sizes; /* after schedule_groups */
  GArray *jobs;     /* task by task, longest first */
} Schedule;

/* Checks every cell's inputs and estimates it. The study is resolved. */
Status schedule_create(const Study *study, Assets *assets, Schedule **schedule);
void schedule_destroy(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_destroy)
/* Leaves only the jobs that are marked, by their numbers. */
void schedule_keep(Schedule *schedule, const bool *wanted);

/* Where the task that starts at `first` ends, in a list that is ordered as `jobs` is. */
guint schedule_task_end(const Schedule *schedule, const GArray *jobs, guint first);
int schedule_task_count(const Schedule *schedule);
double schedule_seconds(const Schedule *schedule, int job);
/* Of the jobs from `first` to before `end` in a list. */
double schedule_range_seconds(const Schedule *schedule, const GArray *jobs, guint first, guint end);
double schedule_total_seconds(const Schedule *schedule);
int schedule_group_size(const Schedule *schedule, int job);
/* Gives a group of ranks to each task that would hold up the rest, or that needs their memory.
   Fails if one cannot fit. */
Status schedule_groups(Schedule *schedule, Machine machine);
/* The most ranks that the jobs could keep busy at once. */
int64_t schedule_usable_ranks(const Schedule *schedule);
