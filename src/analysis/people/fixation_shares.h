/* The looks in each row of a table as shares, be they written so, as percentages, as counts or as
   TRUE and FALSE. */
#pragma once

#include "analysis/people/fixation_roles.h"

typedef struct {
  int columns;                /* one for each area of a wide table, and otherwise one */
  double *values[MOST_AREAS]; /* by row; NaN where missing or lost. A label is a share of 1. */
  const char *unit;           /* as it was read, for the user */
  bool of_counts;
} Shares;

Status shares_read(const Table *table, const HumanOptions *options, const Areas *areas,
                   Shares *shares);
void shares_clear(Shares *shares);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shares, shares_clear)
