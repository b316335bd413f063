/* The columns of a table of fixations, as eye-trackers and R's packages name them. A row is about
   an instant or, in a fixation report, a span of time. An area is a picture, by the table's name
   for it. */
#pragma once

#include "analysis/people/people_table.h"

typedef PerceptFixationOptions FixationOptions;

/* The table's roles, in the sense of table.h. */
enum {
  GAZE_START,
  GAZE_END,
  GAZE_TIME,
  GAZE_PARTICIPANT,
  GAZE_TRIAL,
  GAZE_AREA,
  GAZE_OTHER_EYE,
  GAZE_SHARE,
  GAZE_TOTAL,
  GAZE_LOST,
  GAZE_MESSAGE,
  GAZE_ACCURACY,
  GAZE_COLUMNS
};

typedef enum {
  LAYOUT_WIDE,  /* a column for each area */
  LAYOUT_LONG,  /* a row for each area, with its share */
  LAYOUT_LABELS /* each row names the area that was looked at */
} GazeLayout;

/* Whether the columns show that the table is about fixations. */
bool holds_fixations(const Table *table);
/* A fixation report that also has each trial's response time could be meant for either fit. */
bool holds_times_too(const Table *table);

Status gaze_columns_assign(Table *table, const HumanOptions *options);
GazeLayout gaze_layout(const Table *table);
/* Whether a column holds numbers, or TRUE and FALSE. */
bool column_holds_looks(const Table *table, int column);
/* Whether a column's name says that it counts. */
bool column_is_of_counts(const Table *table, int column);
/* TRUE as 1, FALSE as 0, and NaN for any other text. */
double truth_value(const char *cell);
/* A label or header without what programs add to it: "target" for IA_Target_P, and "1" for
   AVERAGE_IA_1_SAMPLE_COUNT. */
char *area_name(const char *written);
