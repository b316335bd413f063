/* The time course of the table `steps`, averaged over trials and then over runs. */
#pragma once

#include "store/results.h"

/* A row for each cell, role and position, with the mean of each measured column and its 95%
   interval over runs. `by` is NULL, or a column of the user's trials whose values are kept apart.
 */
Status step_means_print(Results *results, const char *by, bool csv, FILE *out);
