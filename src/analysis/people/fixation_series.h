/* Every form of table as one: for each series, each role's share at each of its moments. A series
   is a trial or, in a table without trials, a participant's or a group's curves. */
#pragma once

#include "analysis/people/fixation_clock.h"
#include "analysis/people/fixation_shares.h"

enum { MOST_TIMES = 100000, MOST_SHARES = 50000000 };

/* What has been read of the table. */
typedef struct {
  const Table *table;
  const Grouping *series;
  const Areas *areas;
  const Shares *shares;
  const Clock *clock;
} GazeRows;

typedef struct {
  int *starts;    /* the moments of series s are from starts[s] up to starts[s + 1] */
  GArray *times;  /* of double: rising within a series */
  GArray *shares; /* of double: moments x roles; NaN where missing */
  /* The table has rows only where somebody looked, so a series may lack whole moments too. */
  bool omits_zeros;
} Series;

/* An area that a whole group has no row for was not shown to it, and is missing. */
Status series_read(const GazeRows *rows, const Grouping *groups, Series *series);
void series_clear(Series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)
