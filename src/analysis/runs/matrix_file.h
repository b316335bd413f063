#pragma once

#include "analysis/runs/ensemble.h"

/* Collective; the ensemble, of all cells' runs together, is on the first rank alone. Writes the
   run-by-run correlations and their leading eigenvectors, and prints the eigenvalues to `out`
   unless that is NULL. */
Status matrix_file_write(const Ensemble *ensemble, const char *path, MPI_Comm comm, FILE *out);
