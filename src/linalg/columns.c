#include "linalg/columns.h"

#include "base/memory.h"

static const int ONE = 1;

Columns *columns_create(const Grid *grid, int rows, int columns) {
  const int block = divide_up(columns, grid->size);
  Columns *matrix = g_new(Columns, 1);
  *matrix =
      (Columns){.rows = rows, .columns = columns, .own.first = MIN(grid->rank * block, columns)};
  matrix->own.count = grid_describe(grid, rows, columns, block, rows, matrix->layout);
  matrix->data = g_new0(double, narrow((size_t)matrix->own.count * rows + 1));
  return matrix;
}

Columns *columns_from(const Grid *grid, int rows, int columns, const double *whole) {
  Columns *matrix = columns_create(grid, rows, columns);
  memcpy(matrix->data, whole + (size_t)matrix->own.first * rows,
         (size_t)matrix->own.count * rows * sizeof(double));
  return matrix;
}

void columns_destroy(Columns *matrix) {
  if (!matrix) return;
  g_free(matrix->data);
  g_free(matrix);
}

static void product(const char *transpose, const Columns *a, int first, const Columns *b,
                    Columns *c) {
  pdgemm_(transpose, "N", &c->rows, &c->columns, &b->rows, &(double){1}, a->data, &ONE,
          &(int){first + 1}, a->layout, b->data, &ONE, &ONE, b->layout, &(double){0}, c->data, &ONE,
          &ONE, c->layout);
}

void columns_dots(const Columns *a, int first, const Columns *b, Columns *c) {
  product("T", a, first, b, c);
}

void columns_multiply(const Columns *a, const Columns *b, Columns *c) { product("N", a, 0, b, c); }

void columns_gather(const Columns *matrix, MPI_Comm comm, double *whole) {
  const size_t rows = matrix->rows;
  memset(whole, 0, rows * matrix->columns * sizeof(double));
  memcpy(whole + matrix->own.first * rows, matrix->data, matrix->own.count * rows * sizeof(double));
  comm_reduce(comm, whole, rows * matrix->columns, MPI_DOUBLE, MPI_SUM);
}
