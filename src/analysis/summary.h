#pragma once

#include "store/results.h"

/* A row for each cell, with the means of the model's main outputs over its finished runs;
   with `all`, of every output that has one value for each run too. */
Status summary_print(Results *results, bool all, bool csv, FILE *out);
/* One variable as tidy CSV: a column for each factor and axis, and a row for each value. */
Status export_print(Results *results, const char *variable, FILE *out);
