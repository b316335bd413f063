/* Double-precision matrices in ScaLAPACK, each rank holding one block of consecutive columns. */
#pragma once

#include "linalg/scalapack.h"

typedef struct {
  int rows, columns;
  Range own;
  Descriptor layout;
  double *data; /* the owned columns, one after another */
} Columns;

/* Zeroed. */
Columns *columns_create(const Grid *grid, int rows, int columns);
/* The owned part of a column-major matrix that every rank has. */
Columns *columns_from(const Grid *grid, int rows, int columns, const double *whole);
void columns_destroy(Columns *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Columns, columns_destroy)

/* Collective. c = a' b, where a is cut to c->rows columns from `first`. */
void columns_dots(const Columns *a, int first, const Columns *b, Columns *c);
/* Collective. c = a b. */
void columns_multiply(const Columns *a, const Columns *b, Columns *c);
/* Collective. The whole of a small matrix on every rank. */
void columns_gather(const Columns *matrix, MPI_Comm comm, double *whole);
