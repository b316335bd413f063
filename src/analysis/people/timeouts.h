/* Values in a column of times that are no reaction times. */
#pragma once

#include "analysis/people/people_table.h"

typedef struct {
  int nonpositive; /* 0 and below */
  int named;       /* the value of --timeout */
} Timeouts;

/* Makes them NaN in the `times` of a role, and counts them. Fails, naming the option that settles
   it, where the values leave a doubt. */
Status drop_timeouts(const Table *table, int role, const HumanOptions *options, double *times,
                     Timeouts *dropped);
