/* People's reaction times to letters or words: a row for each item, or trials. */
#pragma once

#include "base/table.h"

/* Columns that are NULL are recognised by their names. */
typedef struct {
  const char *path, *item, *time, *delayed, *participant;
  char **filters; /* COLUMN=VALUE, which rows must match; may be NULL */
} HumanOptions;

typedef struct {
  const char *path;
  GPtrArray *items; /* ends with NULL */
  int item_count, participants, trials, left_out;
  int *lines;        /* where each item first appears */
  int repeated_line; /* of the first row that repeats an item without a participant column, or 0 */
  const char *repeated;
  /* For each item. `delayed` and `frequencies` may be NULL. Times are means over participants. */
  double *times, *delayed, *frequencies;
  /* participants x items; NULL without participants, or if they would be too many to hold. */
  double *own_times, *own_delayed;
  Table *table;
} Human;

/* Trials marked as errors or as nonwords are left out. */
Status human_read(const HumanOptions *options, Human **human);
void human_destroy(Human *human);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Human, human_destroy)
