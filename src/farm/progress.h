/* Progress on standard error: a bar on a terminal, a line now and then in a log. */
#pragma once

#include "base/error.h"

typedef struct {
  double time, work;
} Mark;

typedef struct {
  bool quiet, terminal, drawn;
  double started, next_report;
  int runs, runs_done;
  double work, work_done; /* of this job, in estimated seconds */
  double reached;         /* the most of it that was done or in hand */
  Mark pace_from;         /* the time left follows from the pace since then */
} Progress;

Progress progress_start(int runs, int runs_done, double work, bool quiet);
/* `work_in_hand` is the finished part of runs that are under way. */
void progress_advance(Progress *progress, double work_in_hand, double now);
/* NaN until there is a pace to go by. */
double progress_seconds_left(const Progress *progress, double now);
/* Advances, and reports if that is due. */
void progress_show(Progress *progress, double work_in_hand);
void progress_clear(Progress *progress);
/* A line for the user, unless quiet. */
void progress_say(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);
