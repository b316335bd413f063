#include "linalg/scalapack.h"

int Csys2blacs_handle(MPI_Comm comm);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridexit(int context);
int numroc_(const int *n, const int *block, const int *process, const int *source, const int *size);

/* The PBLAS ask this routine for their panel width, and their manual invites replacing it. The
   stock 32 leaves the local products far from their peak. */
__attribute__((visibility("default"))) int pilaenv_(const int *context G_GNUC_UNUSED,
                                                    const char *precision G_GNUC_UNUSED) {
  return 256;
}

static Grid grid_with_rows(MPI_Comm comm, int rows) {
  const int rank = comm_rank(comm), size = comm_size(comm), columns = size / rows;
  Grid grid = {.handle = Csys2blacs_handle(comm),
               .rank = rank,
               .size = size,
               .rows = {rank / columns, rows},
               .columns = {rank % columns, columns}};
  grid.context = grid.handle;
  Cblacs_gridinit(&grid.context, "Row", rows, columns);
  return grid;
}

Grid grid_create(MPI_Comm comm) { return grid_with_rows(comm, 1); }

Grid grid_create_square(MPI_Comm comm) {
  int sides[2] = {0}; /* the longer comes first */
  MPI_Dims_create(comm_size(comm), 2, sides);
  return grid_with_rows(comm, sides[1]);
}

void grid_clear(Grid *grid) {
  if (!grid->size) return;
  Cblacs_gridexit(grid->context);
  Cfree_blacs_system_handle(grid->handle);
  grid->size = 0;
}

int grid_own_count(GridAxis axis, int block, int count) {
  return numroc_(&count, &block, &axis.place, &(int){0}, &axis.length);
}

int grid_describe(const Grid *grid, int rows, int columns, int block, int stride,
                  Descriptor descriptor) {
  const Descriptor dense = {1, grid->context, rows, columns, block, block, 0, 0, stride};
  memcpy(descriptor, dense, sizeof dense);
  return grid_own_count(grid->columns, block, columns);
}
