/* The table `trials` or `steps`, averaged over trials and then over runs. */
#pragma once

#include "store/results.h"

/* A row for each cell and each combination of the columns in `by`, which has commas between them or
   is NULL. It has the mean of each measured column, with its 95% interval over runs. `table` is
   "trials" or "steps"; the steps are always kept apart by role and position too. */
Status trial_means_print(Results *results, const char *table, const char *by, bool csv, FILE *out);
