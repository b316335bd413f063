#include "cohort/dynamics/states.h"

#include <math.h>

/* States settled between polls: enough to keep the vector lanes full. */
enum { BATCH_FLOATS = 1 << 20, SMALLEST_BATCH = 128 };
static const float TWIN_TOLERANCE = 0.01F;

Status states_create(Topology *topology, const Field *field, int capacity, States **created) {
  States *self = g_new0(States, 1);
  *created = self;
  self->field = field;
  for (int unit = 0; unit < field->units; unit++)
    self->centre += field->resting[unit] / (float)field->units;
  TRY(shared_rows_create(topology, capacity, field->stride * sizeof(float), &self->exact));
  return shared_rows_create(topology, capacity, field->stride, &self->rounded);
}

void states_destroy(States *self) {
  if (!self) return;
  shared_rows_destroy(self->exact);
  shared_rows_destroy(self->rounded);
  g_free(self);
}

typedef struct {
  const Step *steps; /* of the rows from `first_row` on */
  int first_row;
  const States *parents;
  int parent_offset;
  InputNoise noise;
} Source;

static int settle_rows(States *self, const Source *source, Range rows) {
  const Field *field = self->field;
  const InputNoise *noise = &source->noise;
  petsc_event_begin(EVENT_SETTLE);
  for (int row = rows.first; row < rows.first + rows.count; row++) {
    const Step *step = &source->steps[row - source->first_row];
    field_present(field, step->sound,
                  step->parent == AT_REST
                      ? NULL
                      : states_row(source->parents, source->parent_offset + step->parent),
                  states_row(self, row));
    if (noise->deviation == 0) continue;
    Noise draws = noise_from(random_stream(noise->key, noise->purpose, noise->first_index + row));
    kernels.add_gaussian(states_row(self, row), field->units, (float)noise->deviation, &draws);
  }
  const int unsettled = field_settle(field, states_row(self, rows.first), rows.count);
  for (int row = rows.first; row < rows.first + rows.count; row++) {
    const Rounding rounding =
        screen_kernels()->round_state((uint8_t *)self->rounded->data + (size_t)row * field->stride,
                                      states_row(self, row), field->stride, self->centre);
    self->worst_error = MAX(self->worst_error, rounding.error);
    self->worst_length = MAX(self->worst_length, rounding.length);
  }
  petsc_event_end(EVENT_SETTLE, 0);
  return unsettled;
}

/* The steps from `first` whose parents are all settled. */
static int ready_steps(const States *self, const Source *source, int first, int count) {
  int end = first + 1;
  while (end < count && (source->parents != self || source->steps[end].parent == AT_REST ||
                         source->parent_offset + source->steps[end].parent < self->count))
    end++;
  return end - first;
}

Status states_settle(States *self, const Step *steps, int count, const States *parents,
                     int parent_offset, InputNoise noise, Stages *stages) {
  MPI_Comm comm = self->exact->topology->comm;
  const Source source = {.steps = steps,
                         .first_row = self->count,
                         .parents = parents,
                         .parent_offset = parent_offset,
                         .noise = noise};
  const int batch = MAX(SMALLEST_BATCH, BATCH_FLOATS / self->field->stride);
  int unsettled = 0;
  for (int done = 0; done < count;) {
    const int ready = ready_steps(self, &source, done, count);
    Range own = comm_share(comm, ready);
    own.first += self->count;
    Status status = PERCEPT_OK;
    for (int at = 0; at < own.count && status == PERCEPT_OK; at += batch) {
      unsettled += settle_rows(self, &source, (Range){own.first + at, MIN(batch, own.count - at)});
      const double filled =
          (double)self->count * (double)self->exact->row_bytes / (double)self->exact->bytes;
      status = stages_poll(stages, stages->current == STAGE_SETTLE ? filled : -1);
    }
    TRY(stages_agree(stages, status));
    shared_rows_publish(self->exact, own);
    shared_rows_publish(self->rounded, own);
    done += ready;
    self->count += ready;
  }
  comm_reduce(comm, &unsettled, 1, MPI_INT, MPI_SUM);
  comm_reduce(comm, &self->worst_error, 1, MPI_FLOAT, MPI_MAX);
  comm_reduce(comm, &self->worst_length, 1, MPI_FLOAT, MPI_MAX);
  self->unsettled += unsettled;
  return PERCEPT_OK;
}

static bool alike(const States *self, int one, int other) {
  const float *a = states_row(self, one), *b = states_row(self, other);
  for (int unit = 0; unit < self->field->units; unit++)
    if (fabsf(a[unit] - b[unit]) > TWIN_TOLERANCE) return false;
  return true;
}

int *states_find_twins(const States *self, int count, MPI_Comm comm) {
  const int units = self->field->units;
  g_autofree uint64_t *hashes = g_new0(uint64_t, count);
  g_autofree uint8_t *active = g_malloc(units);
  const Range own = comm_share(comm, count);
  for (int row = own.first; row < own.first + own.count; row++) {
    const float *state = states_row(self, row);
    for (int unit = 0; unit < units; unit++) active[unit] = state[unit] > 0;
    hashes[row] = hash_bytes(active, units);
  }
  comm_reduce(comm, hashes, count, MPI_UINT64_T, MPI_BOR);
  g_autoptr(GHashTable) first_with = g_hash_table_new(g_int64_hash, g_int64_equal);
  int *twins = g_new(int, count);
  for (int row = 0; row < count; row++) {
    const uint64_t *first = g_hash_table_lookup(first_with, &hashes[row]);
    if (!first) g_hash_table_add(first_with, &hashes[row]);
    twins[row] = first && alike(self, (int)(first - hashes), row) ? (int)(first - hashes) : row;
  }
  return twins;
}
