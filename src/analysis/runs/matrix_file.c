#include "analysis/runs/matrix_file.h"

#include <math.h>

#include "base/machine.h"
#include "base/memory.h"
#include "base/relay.h"
#include "linalg/eigen.h"
#include "stats/internal.h"
#include "stats/run_matrix.h"

enum { COMPONENTS = 5 };

static Status write_labels(Dataset *file, const Ensemble *ensemble, int runs) {
  g_autofree int *cells = g_new0(int, runs);
  for (int c = 0, at = 0; c < cell_count(ensemble); c++)
    for (int run = 0; run < cell_runs(cell_at(ensemble, c)); run++) cells[at++] = c;
  const Block numbers =
      block_vector("cell", "run", runs, VALUE_INT, cells, "the run's row of `percept correlate`");
  TRY(dataset_write(file, &numbers));
  g_autofree const char **texts = g_new(const char *, runs);
  for (guint f = 0; f < ensemble->factors->len; f++) {
    for (int run = 0; run < runs; run++) texts[run] = cell_at(ensemble, cells[run])->levels[f];
    g_autofree char *name = g_strconcat("level_of_", ensemble->factors->pdata[f], NULL);
    const Block levels = block_vector(g_strdelimit(name, "/ ", '_'), "run", runs, VALUE_TEXT, texts,
                                      "the run's level");
    TRY(dataset_write(file, &levels));
  }
  return PERCEPT_OK;
}

/* The matrix is symmetric, so a rank's columns are rows of the file. */
typedef struct {
  const Columns *matrix;
  Dataset *file;
} Transfer;

static Status copy_rows_out(Range rows, void *data, void *context) {
  const Columns *matrix = ((const Transfer *)context)->matrix;
  const size_t length = matrix->rows;
  memcpy(data, matrix->data + (rows.first - matrix->own.first) * length,
         rows.count * length * sizeof(double));
  return PERCEPT_OK;
}

static Status write_rows(Range rows, void *data, void *context) {
  const Transfer *transfer = context;
  const int runs = transfer->matrix->rows;
  const Block block = {
      .name = "correlation",
      .units = "1",
      .help = "Pearson's r over the items that both runs have",
      .type = VALUE_DOUBLE,
      .dimensions = 2,
      .extents = {{"run", runs, rows.first, rows.count}, extent_whole("other_run", runs)},
      .data = data};
  return dataset_write(transfer->file, &block);
}

static Status write_components(Dataset *file, int count, int runs, const double *values,
                               const double *vectors, FILE *out) {
  const Block blocks[] = {block_vector("eigenvalue", "component", count, VALUE_DOUBLE, values,
                                       "with excluded pairs as 0"),
                          {.name = "eigenvector",
                           .units = "1",
                           .help = "each run's loading",
                           .type = VALUE_DOUBLE,
                           .dimensions = 2,
                           .extents = {extent_whole("component", count), extent_whole("run", runs)},
                           .data = vectors}};
  for (size_t b = 0; b < G_N_ELEMENTS(blocks); b++) TRY(dataset_write(file, &blocks[b]));
  TRY(dataset_publish(file));
  if (!out) return PERCEPT_OK;
  fputs("Leading components of the run-by-run matrix\n", out);
  g_autoptr(Sheet) sheet = sheet_create(out, false);
  for (int i = 0; i < count; i++) {
    sheet_number(sheet, "component", i + 1, 0);
    sheet_number(sheet, "eigenvalue", values[i], 2);
    sheet_number(sheet, "share", values[i] / runs, 3);
    sheet_end_row(sheet);
  }
  return PERCEPT_OK;
}

static Status check_size(int runs, int items, MPI_Comm comm) {
  g_auto(Machine) machine = machine_of(comm);
  REQUIRE(runs >= 2, "a run-by-run matrix needs at least two runs");
  const double own_runs = divide_up(runs, machine.ranks);
  const double run_bytes = run_matrix_elements(runs, items) * sizeof(double);
  const double node_bytes = run_bytes * own_runs * machine.ranks_per_node;
  const bool addressable = run_matrix_longest(runs, items) * own_runs < INT_MAX;
  const bool fits = node_bytes < machine.node_bytes;
  REQUIRE(addressable && fits,
          "the matrix of %d runs takes %.0f MB, too much for %d rank%s; use more ranks or nodes",
          runs, run_bytes * runs / MEGABYTE, machine.ranks, machine.ranks == 1 ? "" : "s");
  return PERCEPT_OK;
}

Status matrix_file_write(const Ensemble *ensemble, const char *path, MPI_Comm comm, FILE *out) {
  const bool first = comm_rank(comm) == 0;
  g_autoptr(RunValues) values = run_values_create();
  for (int c = 0; first && c < cell_count(ensemble); c++)
    run_values_append(values, cell_at(ensemble, c)->values);
  values->item_count = first ? MAX(1, item_count(ensemble)) : 0;
  run_values_broadcast(comm, values);
  const int items = values->item_count, runs = run_count(values);
  TRY(check_size(runs, items, comm));
  g_autoptr(Dataset) file = NULL;
  TRY(comm_agree(comm, first ? dataset_create(path, "matrix", &file) : PERCEPT_OK));
  TRY(comm_agree(comm, first ? write_labels(file, ensemble, runs) : PERCEPT_OK));

  g_auto(Grid) grid = grid_create(comm);
  g_autoptr(Columns) matrix = run_matrix(&grid, values);
  TRY(relay_to_first_rank(&(Relay){.comm = comm,
                                   .own = matrix->own,
                                   .row_bytes = runs * sizeof(double),
                                   .at_owner = copy_rows_out,
                                   .at_first_rank = write_rows,
                                   .context = &(Transfer){matrix, file}}));
  for (size_t i = 0; i < (size_t)matrix->own.count * runs; i++)
    if (isnan(matrix->data[i])) matrix->data[i] = 0;
  const int count = MIN(COMPONENTS, runs);
  double eigenvalues[COMPONENTS];
  g_autofree double *vectors = g_new(double, (size_t)count *runs);
  TRY(eigen_leading(&grid, comm, matrix, items, count, eigenvalues, vectors));
  return comm_agree(comm, first ? write_components(file, count, runs, eigenvalues, vectors, out)
                                : PERCEPT_OK);
}
