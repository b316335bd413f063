#include "linalg/whitening.h"

#include "base/memory.h"
#include "linalg/blas.h"
#include "linalg/cholesky.h"
#include "linalg/petsc.h"

/* ScaLAPACK sees a state as a column. Each rank contributes a panel of its states at a time. */
enum { FACTOR_BLOCK = 64, PANEL_FLOATS = 1 << 20, NARROWEST_PANEL = 128 };
static const int ONE = 1;

typedef struct {
  Range own;
  int width, count, columns; /* `columns` are those of all ranks together */
  Descriptor layout;
  float *data;
} Panels;

static void panels_clear(Panels *panels) { g_free(panels->data); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Panels, panels_clear)

static Panels panels_create(const Whitening *whitening, const Grid *grid, int states) {
  const int longest = divide_up(states, grid->size);
  Panels panels = {.own = range_part(states, grid->rank, grid->size)};
  panels.count = divide_up(longest, MAX(NARROWEST_PANEL, PANEL_FLOATS / whitening->stride));
  panels.width = divide_up(longest, panels.count);
  panels.columns = panels.width * grid->size;
  grid_describe(grid, whitening->units, panels.columns, panels.width, whitening->stride,
                panels.layout);
  panels.data = aligned_new(float, (size_t)panels.width * whitening->stride);
  return panels;
}

/* Fills the panel with centred states, then zeros, and returns which states they are. */
static Range panels_load(Panels *panels, const Whitening *whitening, const float *states,
                         int index) {
  const size_t stride = whitening->stride;
  const Range rows = {panels->own.first + index * panels->width,
                      CLAMP(panels->own.count - index * panels->width, 0, panels->width)};
  const float *restrict mean = whitening->mean;
  for (int i = 0; i < rows.count; i++) {
    const float *restrict state = states + (rows.first + i) * stride;
    float *restrict centred = panels->data + i * stride;
    for (size_t unit = 0; unit < stride; unit++) centred[unit] = state[unit] - mean[unit];
  }
  memset(panels->data + rows.count * stride, 0,
         (panels->width - rows.count) * stride * sizeof(float));
  return rows;
}

Status whitening_create(Topology *topology, const float *states, int count, int units, int stride,
                        Whitening **created) {
  Whitening *whitening = *created = g_new(Whitening, 1);
  *whitening = (Whitening){.units = units, .stride = stride, .mean = aligned_new(float, stride)};
  g_autofree double *sums = g_new0(double, units);
  const Range own = comm_share(topology->comm, count);
  for (size_t row = own.first; row < (size_t)own.first + own.count; row++)
    for (int unit = 0; unit < units; unit++) sums[unit] += states[row * stride + unit];
  comm_reduce(topology->comm, sums, units, MPI_DOUBLE, MPI_SUM);
  for (int unit = 0; unit < units; unit++) whitening->mean[unit] = (float)(sums[unit] / count);
  return shared_rows_create(topology, units, units * sizeof(float), &whitening->factor);
}

void whitening_destroy(Whitening *whitening) {
  if (!whitening) return;
  shared_rows_destroy(whitening->factor);
  g_free(whitening->mean);
  g_free(whitening);
}

static void add_ridge(const Grid *grid, MPI_Comm comm, float *gram, int units, int own_columns,
                      double ridge) {
  double trace = 0;
  for (size_t c = 0; c < (size_t)own_columns; c++)
    trace += gram[c * units + grid_global_column(grid, FACTOR_BLOCK, (int)c)];
  comm_reduce(comm, &trace, 1, MPI_DOUBLE, MPI_SUM);
  /* The floors keep the matrix positive in single precision, even if all states are alike. */
  const double added = MAX(trace * MAX(ridge / units, 1e-6), 1e-6);
  for (size_t c = 0; c < (size_t)own_columns; c++)
    gram[c * units + grid_global_column(grid, FACTOR_BLOCK, (int)c)] += (float)added;
}

/* Column c of the column-major lower factor is row c of its row-major transpose. */
static float *factor_column(const Whitening *whitening, const Grid *grid, int local) {
  return (float *)whitening->factor->data +
         (size_t)grid_global_column(grid, FACTOR_BLOCK, local) * whitening->units;
}

Status whitening_factorise(Whitening *whitening, const float *states, int count, double ridge,
                           Interlude interlude) {
  MPI_Comm comm = whitening->factor->topology->comm;
  const int units = whitening->units;
  g_auto(Grid) grid = grid_create(comm);
  g_auto(Panels) panels = panels_create(whitening, &grid, count);
  Descriptor layout;
  const int own_columns = grid_describe(&grid, units, units, FACTOR_BLOCK, units, layout);
  g_autofree float *gram = aligned_new(float, (size_t)own_columns *units);

  Status status = PERCEPT_OK;
  petsc_event_begin(EVENT_GRAM);
  for (int p = 0; p < panels.count && status == PERCEPT_OK; p++) {
    panels_load(&panels, whitening, states, p);
    pssyrk_("L", "N", &units, &panels.columns, &(float){1 / (float)count}, panels.data, &ONE, &ONE,
            panels.layout, &(float){1}, gram, &ONE, &ONE, layout);
    status = interlude.call(interlude.context);
  }
  petsc_event_end(EVENT_GRAM, (double)panels.own.count * units * units);
  TRY(status);

  petsc_event_begin(EVENT_FACTORISE);
  add_ridge(&grid, comm, gram, units, own_columns, ridge);
  status = cholesky_invert(&grid, gram, layout, units, interlude);
  petsc_event_end(EVENT_FACTORISE, 2.0 / 3 * own_columns * units * units);
  TRY(status);

  for (int c = 0; c < own_columns; c++)
    memcpy(factor_column(whitening, &grid, c), gram + (size_t)c * units, units * sizeof(float));
  for (int first = 0; first < units; first += FACTOR_BLOCK * grid.size) {
    const int own = MIN(first + grid.rank * FACTOR_BLOCK, units);
    shared_rows_publish(whitening->factor, (Range){own, MIN(FACTOR_BLOCK, units - own)});
  }
  return PERCEPT_OK;
}

Status whitening_apply(const Whitening *whitening, const float *states, int count,
                       SharedRows *whitened, Interlude interlude) {
  const int units = whitening->units;
  g_auto(Grid) grid = grid_create(whitened->topology->comm);
  g_auto(Panels) panels = panels_create(whitening, &grid, count);
  Descriptor layout;
  const int own_columns = grid_describe(&grid, units, units, FACTOR_BLOCK, units, layout);
  g_autofree float *factor = aligned_new(float, (size_t)own_columns *units);
  for (int c = 0; c < own_columns; c++)
    memcpy(factor + (size_t)c * units, factor_column(whitening, &grid, c), units * sizeof(float));

  Status status = PERCEPT_OK;
  petsc_event_begin(EVENT_WHITEN);
  for (int p = 0; p < panels.count && status == PERCEPT_OK; p++) {
    const Range rows = panels_load(&panels, whitening, states, p);
    pstrmm_("L", "L", "N", "N", &units, &panels.columns, &(float){1}, factor, &ONE, &ONE, layout,
            panels.data, &ONE, &ONE, panels.layout);
    if (rows.count)
      memcpy((char *)whitened->data + rows.first * whitened->row_bytes, panels.data,
             rows.count * whitened->row_bytes);
    status = interlude.call(interlude.context);
  }
  petsc_event_end(EVENT_WHITEN, (double)panels.own.count * units * units);
  shared_rows_publish(whitened, panels.own);
  return status;
}

void whitening_fold(const Whitening *whitening, float *weights, int count) {
  blas_apply_upper(count, whitening->units, whitening->factor->data, weights, whitening->stride);
}
