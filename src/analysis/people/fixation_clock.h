/* The times of a table's rows, counted from the word's onset. */
#pragma once

#include "analysis/people/fixation_columns.h"

typedef struct {
  double *starts;  /* by row; NaN where it has no time */
  double *ends;    /* NULL unless the rows are fixations */
  double bin;      /* the step between the curves' times; 0 keeps the table's own */
  double from, to; /* the window; infinite without one */
} Clock;

/* `series` has the rows of each trial, or of whatever else one curve is about. */
Status clock_read(const Table *table, const FixationOptions *options, const Grouping *series,
                  Clock *clock);
void clock_clear(Clock *clock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clock, clock_clear)
/* The middle of the bin that a time is in. */
double clock_binned(const Clock *clock, double time);
