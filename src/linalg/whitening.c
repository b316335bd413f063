#include "linalg/whitening.h"

#include "base/memory.h"
#include "linalg/blas.h"
#include "linalg/cholesky.h"
#include "linalg/petsc.h"

enum { BLOCK = 64, PANEL_FLOATS = 1 << 19, NARROWEST_PANEL = 256 };
static const int ONE = 1;

/* This rank's part of a matrix with a row for each unit. */
typedef struct {
  const Grid *grid;
  int columns, own_rows, own_columns;
  Descriptor layout;
  float *data;
} Part;

static Part part_create(const Grid *grid, int units, int columns) {
  Part part = {
      .grid = grid, .columns = columns, .own_rows = grid_own_count(grid->rows, BLOCK, units)};
  part.own_columns = grid_describe(grid, units, columns, BLOCK, MAX(part.own_rows, 1), part.layout);
  part.data = aligned_new(float, (size_t)part.own_rows *part.own_columns);
  return part;
}

static void part_clear(Part *part) { g_free(part->data); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)

static float *own_column(const Part *part, int own) {
  return part->data + (size_t)own * part->own_rows;
}

static const float *row_of_matrix(const StateSource *source, int row) {
  return (const float *)source->data + (size_t)row * source->stride;
}

StateSource state_source_of(const float *states, int count, int units, int stride) {
  return (StateSource){
      .count = count, .units = units, .stride = stride, .row = row_of_matrix, .data = states};
}

Status whitening_create(Topology *topology, const StateSource *states, Whitening **created) {
  const int units = states->units;
  Whitening *self = g_new(Whitening, 1);
  *created = self;
  *self = (Whitening){
      .units = units, .stride = states->stride, .mean = aligned_new(float, states->stride)};
  g_autofree double *sums = g_new0(double, units);
  const Range own = comm_share(topology->comm, states->count);
  for (int row = own.first; row < own.first + own.count; row++) {
    const float *state = states->row(states, row);
    for (int unit = 0; unit < units; unit++) sums[unit] += state[unit];
  }
  comm_reduce(topology->comm, sums, units, MPI_DOUBLE, MPI_SUM);
  for (int unit = 0; unit < units; unit++) self->mean[unit] = (float)(sums[unit] / states->count);
  return shared_rows_create(topology, units, units * sizeof(float), &self->factor);
}

void whitening_destroy(Whitening *self) {
  if (!self) return;
  shared_rows_destroy(self->factor);
  g_free(self->mean);
  g_free(self);
}

static void subtract(float *out, const float *x, const float *mean, int count) {
  for (int i = 0; i < count; i++) out[i] = x[i] - mean[i];
}

/* A panel's columns are the centred states from `first` on. */
static void load_panel(const Part *panel, const Whitening *self, const StateSource *states,
                       int first) {
  for (int c = 0; c < panel->own_columns; c++) {
    const int row = first + grid_global_index(panel->grid->columns, BLOCK, c);
    if (row >= states->count) break;
    const float *state = states->row(states, row);
    for (int r = 0; r < panel->own_rows; r += BLOCK) {
      const int unit = grid_global_index(panel->grid->rows, BLOCK, r);
      subtract(own_column(panel, c) + r, state + unit, self->mean + unit,
               MIN(BLOCK, panel->own_rows - r));
    }
  }
}

static Status add_up_covariance(const Part *gram, const Whitening *self, const StateSource *states,
                                Interlude interlude) {
  const int width = gram->grid->size * MAX(NARROWEST_PANEL, PANEL_FLOATS / self->stride);
  g_auto(Part) panel = part_create(gram->grid, self->units, MIN(width, states->count));
  for (int first = 0; first < states->count; first += width) {
    load_panel(&panel, self, states, first);
    pssyrk_("L", "N", &self->units, &(int){MIN(width, states->count - first)},
            &(float){1 / (float)states->count}, panel.data, &ONE, &ONE, panel.layout, &(float){1},
            gram->data, &ONE, &ONE, gram->layout);
    TRY(interlude.call(interlude.context));
  }
  return PERCEPT_OK;
}

/* The element of an own column that lies on the diagonal, or NULL if another rank has it. */
static float *own_diagonal(const Part *gram, int own) {
  const GridAxis rows = gram->grid->rows;
  const int unit = grid_global_index(gram->grid->columns, BLOCK, own);
  if (unit / BLOCK % rows.length != rows.place) return NULL;
  return own_column(gram, own) + grid_own_count(rows, BLOCK, unit);
}

static void add_ridge(const Part *gram, MPI_Comm comm, double ridge) {
  double trace = 0;
  for (int c = 0; c < gram->own_columns; c++)
    if (own_diagonal(gram, c)) trace += *own_diagonal(gram, c);
  comm_reduce(comm, &trace, 1, MPI_DOUBLE, MPI_SUM);
  /* The floors keep the matrix positive in single precision, even if all states are alike. */
  const double added = MAX(trace * MAX(ridge / gram->columns, 1e-6), 1e-6);
  for (int c = 0; c < gram->own_columns; c++)
    if (own_diagonal(gram, c)) *own_diagonal(gram, c) += (float)added;
}

/* Column c of the column-major lower factor is row c of its row-major transpose. */
static void share_factor(const Part *factor, const Whitening *self) {
  for (int c = 0; c < factor->own_columns; c++) {
    float *row = (float *)self->factor->data +
                 (size_t)grid_global_index(factor->grid->columns, BLOCK, c) * self->units;
    for (int r = 0; r < factor->own_rows; r += BLOCK)
      memcpy(row + grid_global_index(factor->grid->rows, BLOCK, r), own_column(factor, c) + r,
             MIN(BLOCK, factor->own_rows - r) * sizeof(float));
  }
  shared_rows_merge(self->factor);
}

Status whitening_factorise(Whitening *self, const StateSource *states, double ridge,
                           Interlude interlude) {
  MPI_Comm comm = self->factor->topology->comm;
  g_auto(Grid) grid = grid_create_square(comm);
  g_auto(Part) gram = part_create(&grid, self->units, self->units);
  const double own_elements = (double)gram.own_rows * gram.own_columns;

  petsc_event_begin(EVENT_GRAM);
  Status status = add_up_covariance(&gram, self, states, interlude);
  petsc_event_end(EVENT_GRAM, own_elements * states->count);
  TRY(status);

  petsc_event_begin(EVENT_FACTORISE);
  add_ridge(&gram, comm, ridge);
  status = cholesky_invert(&grid, gram.data, gram.layout, self->units, interlude);
  petsc_event_end(EVENT_FACTORISE, 2.0 / 3 * own_elements * self->units);
  TRY(status);
  share_factor(&gram, self);
  return PERCEPT_OK;
}

void whitening_apply(const Whitening *self, float *states, int count) {
  petsc_event_begin(EVENT_WHITEN);
  for (float *state = states; state < states + (size_t)count * self->stride; state += self->stride)
    subtract(state, state, self->mean, self->units);
  blas_times_upper(count, self->units, self->factor->data, states, self->stride);
  petsc_event_end(EVENT_WHITEN, (double)count * self->units * self->units);
}

void whitening_fold(const Whitening *self, float *weights, int count) {
  blas_apply_upper(count, self->units, self->factor->data, weights, self->stride);
}
