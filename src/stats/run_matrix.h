#pragma once

#include "linalg/columns.h"
#include "stats/run_values.h"

/* Collective. The correlation of every run with every other over the items that both have, NaN for
   pairs that are left out. `values` is on every rank; the matrix is distributed. */
Columns *run_matrix(const Grid *grid, const RunValues *values);
/* The elements that it holds for each run: at most in one array, and in all. */
static inline double run_matrix_longest(int runs, int items) { return MAX(runs, items); }
static inline double run_matrix_elements(int runs, int items) { return runs + 3.0 * items; }
