#include "analysis/matrix_file.h"

#include <math.h>

#include "base/machine.h"
#include "base/memory.h"
#include "linalg/eigen.h"
#include "stats/run_matrix.h"

enum { COMPONENTS = 5, ROWS_AT_ONCE = 64, MATRIX_TAG = 2 };

static Status write_labels(Dataset *file, const Ensemble *ensemble, int runs) {
  g_autofree int *numbers = g_new(int, runs);
  g_autofree const char **texts = g_new(const char *, runs);
  for (int f = -1; f < (int)ensemble->factors->len; f++) {
    for (int c = 0, at = 0; c < cell_count(ensemble); c++)
      for (int run = 0; run < cell_runs(cell_at(ensemble, c)); run++, at++)
        numbers[at] = c, texts[at] = f < 0 ? NULL : cell_at(ensemble, c)->levels[f];
    g_autofree char *name =
        f < 0 ? g_strdup("cell") : g_strconcat("level_of_", ensemble->factors->pdata[f], NULL);
    const Block block = f < 0 ? block_vector(name, "run", runs, VALUE_INT, numbers,
                                             "the run's row of `percept correlate`")
                              : block_vector(g_strdelimit(name, "/ ", '_'), "run", runs, VALUE_TEXT,
                                             texts, "the run's level");
    TRY(dataset_write(file, &block));
  }
  return PERCEPT_OK;
}

/* The matrix is symmetric, so a rank's columns are rows of the file. */
static Status write_matrix(Dataset *file, const Columns *matrix, MPI_Comm comm) {
  const int rank = comm_rank(comm), n = matrix->rows;
  g_autofree double *received = g_new(double, (size_t)ROWS_AT_ONCE *n);
  Status status = PERCEPT_OK;
  for (int owner = 0; owner < comm_size(comm); owner++) {
    Range owned = matrix->own;
    MPI_Bcast(&owned, 2, MPI_INT, owner, comm);
    for (int at = 0; at < owned.count && (rank == 0 || rank == owner); at += ROWS_AT_ONCE) {
      const int count = MIN(ROWS_AT_ONCE, owned.count - at);
      double *rows = rank == owner ? matrix->data + (size_t)at * n : received;
      if (rank > 0) MPI_Ssend(rows, count * n, MPI_DOUBLE, 0, MATRIX_TAG, comm);
      if (rank == 0 && owner > 0)
        MPI_Recv(rows, count * n, MPI_DOUBLE, owner, MATRIX_TAG, comm, MPI_STATUS_IGNORE);
      const Block block = {
          "correlation", "1", "Pearson's r over the items that both runs have",
          VALUE_DOUBLE,  2,   {{"run", n, owned.first + at, count}, extent_whole("other_run", n)},
          rows};
      if (rank == 0 && status == PERCEPT_OK) status = dataset_write(file, &block);
    }
  }
  return comm_agree(comm, status);
}

static Status write_components(Dataset *file, int count, int runs, const double *values,
                               const double *vectors, FILE *out) {
  const Block blocks[] = {block_vector("eigenvalue", "component", count, VALUE_DOUBLE, values,
                                       "with excluded pairs as 0"),
                          {"eigenvector",
                           "1",
                           "each run's loading",
                           VALUE_DOUBLE,
                           2,
                           {extent_whole("component", count), extent_whole("run", runs)},
                           vectors}};
  for (size_t b = 0; b < G_N_ELEMENTS(blocks); b++) TRY(dataset_write(file, &blocks[b]));
  TRY(dataset_publish(file));
  if (!out) return PERCEPT_OK;
  fputs("\nLeading components of the run-by-run matrix\n", out);
  g_autoptr(Sheet) sheet = sheet_create(out, false);
  for (int i = 0; i < count; i++) {
    sheet_number(sheet, "component", i + 1, 0);
    sheet_number(sheet, "eigenvalue", values[i], 2);
    sheet_number(sheet, "share", values[i] / runs, 3);
    sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}

static Status check_size(int runs, MPI_Comm comm) {
  const Machine machine = machine_of(comm);
  const double elements = (double)runs * divide_up(runs, machine.ranks);
  REQUIRE(runs >= 2, "a run-by-run matrix needs at least two runs");
  REQUIRE(elements < INT_MAX &&
                  elements * sizeof(double) *
                      machine.ranks_per_node<machine.node_bytes,
                                             "the matrix of %d runs takes %.0f MB, too much for %d "
                                             "rank%s; use more ranks or nodes",
                                             runs, (double)runs * runs * sizeof(double) / MEGABYTE,
                                             machine.ranks, machine.ranks> 1
              ? "s"
              : "");
  return PERCEPT_OK;
}

Status matrix_file_write(const Ensemble *ensemble, const char *path, MPI_Comm comm, FILE *out) {
  const bool first = comm_rank(comm) == 0;
  g_autoptr(Bundle) shared = bundle_create();
  if (first) bundle_add_int(shared, "items", item_count(ensemble));
  for (int c = 0; first && c < cell_count(ensemble); c++)
    bundle_add(shared, "times", cell_times(cell_at(ensemble, c)),
               cell_at(ensemble, c)->times->len * sizeof(double));
  comm_broadcast(comm, 0, &shared);
  const int items = bundle_int(shared, "items"),
            runs = (int)bundle_count(shared, "times", items * sizeof(double));
  TRY(check_size(runs, comm));
  g_autoptr(Dataset) file = NULL;
  TRY(comm_agree(comm, first ? dataset_create(path, "matrix", &file) : PERCEPT_OK));
  TRY(comm_agree(comm, first ? write_labels(file, ensemble, runs) : PERCEPT_OK));

  g_auto(Grid) grid = grid_create(comm);
  g_autoptr(Columns) matrix = run_matrix(&grid, bundle_get(shared, "times", NULL), runs, items);
  TRY(write_matrix(file, matrix, comm));
  for (size_t i = 0; i < (size_t)matrix->own.count * runs; i++)
    if (isnan(matrix->data[i])) matrix->data[i] = 0;
  const int count = MIN(COMPONENTS, runs);
  double values[COMPONENTS];
  g_autofree double *vectors = g_new(double, (size_t)count *runs);
  TRY(eigen_leading(&grid, comm, matrix, items, count, values, vectors));
  return comm_agree(comm,
                    first ? write_components(file, count, runs, values, vectors, out) : PERCEPT_OK);
}
