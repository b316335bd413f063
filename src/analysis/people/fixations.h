/* People's shares of fixations to each kind of picture, over time from the word's onset. */
#pragma once

#include "analysis/people/people_table.h"

enum { MOST_ROLES = 32 };
static const double LARGEST_SHARE = 1.005; /* allows for rounding */

typedef struct {
  const char *path;
  GPtrArray *roles; /* their names, folded; ends with NULL */
  int role_count, time_count;
  double *times;  /* rising */
  double *shares; /* times x roles: means over the rows with that time */
} Fixations;

/* The table has a column of times, and either one for each role, of which one is `target`, or the
   columns `role` and `fixations`. */
bool holds_fixations(const Table *table);
Status fixations_parse(Table *table, const HumanOptions *options, FILE *notes,
                       Fixations **fixations);
void fixations_destroy(Fixations *fixations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixations, fixations_destroy)
