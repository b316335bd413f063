/* The ScaLAPACK routines that percept calls, which come with no C header, and their layout:
   column-major matrices that are dealt in blocks to a grid of processes. */
#pragma once

#include "base/comm.h"

typedef int Descriptor[9];

/* This process's place along the rows, or along the columns. */
typedef struct {
  int place, length;
} GridAxis;

typedef struct {
  int handle, context, rank, size;
  GridAxis rows, columns;
} Grid;

/* Collective. A single row of processes, each of which holds whole columns. */
Grid grid_create(MPI_Comm comm);
/* Collective. As near a square as the number of ranks allows. */
Grid grid_create_square(MPI_Comm comm);
void grid_clear(Grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)

/* Of `count` rows or columns that are dealt in blocks: how many this process has, and which. */
int grid_own_count(GridAxis axis, int block, int count);
static inline int grid_global_index(GridAxis axis, int block, int own) {
  return (own / block * axis.length + axis.place) * block + own % block;
}

/* Describes a matrix whose local columns are `stride` apart, and returns how many this rank has. */
int grid_describe(const Grid *grid, int rows, int columns, int block, int stride,
                  Descriptor descriptor);

void pssyrk_(const char *uplo, const char *trans, const int *n, const int *k, const float *alpha,
             const float *a, const int *ia, const int *ja, const int *desca, const float *beta,
             float *c, const int *ic, const int *jc, const int *descc);
void pstrmm_(const char *side, const char *uplo, const char *trans, const char *diag, const int *m,
             const int *n, const float *alpha, const float *a, const int *ia, const int *ja,
             const int *desca, float *b, const int *ib, const int *jb, const int *descb);
void pstrsm_(const char *side, const char *uplo, const char *trans, const char *diag, const int *m,
             const int *n, const float *alpha, const float *a, const int *ia, const int *ja,
             const int *desca, float *b, const int *ib, const int *jb, const int *descb);
void psgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
             const float *alpha, const float *a, const int *ia, const int *ja, const int *desca,
             const float *b, const int *ib, const int *jb, const int *descb, const float *beta,
             float *c, const int *ic, const int *jc, const int *descc);
void pdgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
             const double *alpha, const double *a, const int *ia, const int *ja, const int *desca,
             const double *b, const int *ib, const int *jb, const int *descb, const double *beta,
             double *c, const int *ic, const int *jc, const int *descc);
/* These two are Fortran, and take the lengths of their strings last. */
void pspotrf_(const char *uplo, const int *n, float *a, const int *ia, const int *ja,
              const int *desca, int *info, size_t uplo_length);
void pstrtri_(const char *uplo, const char *diag, const int *n, float *a, const int *ia,
              const int *ja, const int *desca, int *info, size_t uplo_length, size_t diag_length);
