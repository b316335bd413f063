#pragma once

#include "linalg/columns.h"

/* Collective. The correlation of every run with every other over the items that both have, NaN for
   pairs that are left out. `times` (runs x items) is on every rank; the matrix is distributed. */
Columns *run_matrix(const Grid *grid, const double *times, int runs, int items);
