#pragma once

#include "linalg/columns.h"

/* Collective. The `count` largest eigenvalues of a symmetric matrix, and on every rank their unit
   eigenvectors, one after another, each with a sum that is not negative. `likely_rank` is about how
   many eigenvalues are far from zero. */
Status eigen_leading(const Grid *grid, MPI_Comm comm, const Columns *matrix, int likely_rank,
                     int count, double *values, double *vectors);
