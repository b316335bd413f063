/* The inverse of a Cholesky factor, in steps short enough for a job to stop between them.
   ScaLAPACK's own routines, called on a large field's whole matrix, take minutes. */
#pragma once

#include "linalg/interlude.h"
#include "linalg/scalapack.h"

/* Collective. Replaces the lower triangle of the n x n matrix L L' with inverse(L). */
Status cholesky_invert(const Grid *grid, float *matrix, const Descriptor layout, int n,
                       Interlude interlude);
