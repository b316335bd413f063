#include "cohort/field/states.h"

#include "base/memory.h"
#include "cohort/vector/packing.h"
#include "cohort/vector/screen.h"

/* States that a rank settles between polls, and between exchanges with the others. */
enum { BATCH_FLOATS = 1 << 18, NO_ROW = -1 };

struct Unpacked {
  int row;
  _Alignas(LANES * sizeof(float)) float state[];
};

Status states_create(Topology *topology, const Field *field, int capacity, States **created) {
  const int stride = field->stride;
  States *self = g_new(States, 1);
  *created = self;
  *self = (States){.field = field,
                   .capacity = capacity,
                   .latest = memory_aligned(sizeof(struct Unpacked) + stride * sizeof(float))};
  self->latest->row = NO_ROW;
  for (int unit = 0; unit < field->units; unit++)
    self->centre += field->resting[unit] / (float)field->units;
  TRY(shared_bytes_reserve(topology, capacity * packed_bytes(stride, stride) + PACKING_OVERREAD,
                           &self->packed));
  TRY(shared_rows_create(topology, capacity + 1, sizeof(uint64_t), &self->starts));
  return shared_rows_create(topology, capacity, stride, &self->rounded);
}

void states_destroy(States *self) {
  if (!self) return;
  shared_rows_destroy(self->packed);
  shared_rows_destroy(self->starts);
  shared_rows_destroy(self->rounded);
  g_free(self->latest);
  g_free(self);
}

void states_read(const States *self, int row, float *state) {
  const uint64_t *starts = self->starts->data;
  packing_kernels()->unpack(state, (const char *)self->packed->data + starts[row],
                            self->field->stride);
}

const float *states_row(const States *self, int row) {
  if (self->latest->row != row) states_read(self, row, self->latest->state);
  self->latest->row = row;
  return self->latest->state;
}

static void append_rounded(States *self, const float *own, Range rows) {
  const size_t stride = self->field->stride;
  uint8_t *rounded = (uint8_t *)self->rounded->data + rows.first * stride;
  Rounding *worst = &self->worst;
  for (int i = 0; i < rows.count; i++) {
    const Rounding rounding = screen_kernels()->round_state(rounded + i * stride, own + i * stride,
                                                            (int)stride, self->centre);
    worst->error = MAX(worst->error, rounding.error);
    worst->length = MAX(worst->length, rounding.length);
    worst->rough_error = MAX(worst->rough_error, rounding.rough_error);
  }
  comm_reduce(self->rounded->topology->comm, worst, sizeof *worst / sizeof(float), MPI_FLOAT,
              MPI_MAX);
  shared_rows_publish(self->rounded, rows);
}

static void append_packed(States *self, const float *own, Range rows) {
  const int stride = self->field->stride;
  uint64_t *starts = self->starts->data, *ends = starts + rows.first + 1;
  g_autofree char *packed = g_malloc(rows.count * packed_bytes(stride, stride) + 1);
  uint64_t bytes = 0, through_own = 0;
  for (int i = 0; i < rows.count; i++) {
    bytes += packing_kernels()->pack(packed + bytes, own + (size_t)i * stride, stride);
    ends[i] = bytes;
  }
  MPI_Scan(&bytes, &through_own, 1, MPI_UINT64_T, MPI_SUM, self->packed->topology->comm);
  const uint64_t first = starts[self->count] + through_own - bytes;
  for (int i = 0; i < rows.count; i++) ends[i] += first;
  memcpy((char *)self->packed->data + first, packed, bytes);
  shared_bytes_publish(self->packed, first, bytes);
  shared_rows_publish(self->starts, (Range){rows.first + 1, rows.count});
}

void states_append(States *self, const float *own, int count) {
  Range rows = comm_share(self->packed->topology->comm, count);
  rows.first += self->count;
  append_rounded(self, own, rows);
  append_packed(self, own, rows);
  self->count += count;
  self->latest->row = NO_ROW;
}

void input_noise_add(const InputNoise *noise, uint64_t row, const Field *field, float *u) {
  if (noise->deviation == 0) return;
  Noise draws = noise_from(random_stream(noise->key, noise->purpose, noise->first_index + row));
  field_add_noise(field, noise->deviation, &draws, u);
}

/* How many of the first steps have parents before the row `settled`. */
static int ready_steps(const Step *steps, int count, int settled) {
  int ready = 1;
  while (ready < count && steps[ready].parent < settled) ready++;
  return ready;
}

Status states_settle(States *self, const Step *steps, int count, const States *parents,
                     int parent_offset, InputNoise noise, Stages *stages) {
  MPI_Comm comm = self->packed->topology->comm;
  const Field *field = self->field;
  const int batch = MIN(divide_up(count, comm_size(comm)), BATCH_FLOATS / field->stride);
  g_autofree float *settled = aligned_new(float, (size_t)batch * field->stride);
  int unsettled = 0;
  for (int done = 0; done < count;) {
    const int ready = ready_steps(steps + done, MIN(count - done, batch * comm_size(comm)),
                                  parents->count - parent_offset);
    const Range own = comm_share(comm, ready);
    petsc_event_begin(EVENT_SETTLE);
    for (int i = 0; i < own.count; i++) {
      const Step *step = &steps[done + own.first + i];
      float *u = settled + (size_t)i * field->stride;
      field_present(
          field, step->sound,
          step->parent == AT_REST ? NULL : states_row(parents, parent_offset + step->parent), u);
      input_noise_add(&noise, self->count + own.first + i, field, u);
    }
    unsettled += field_settle(field, settled, own.count);
    petsc_event_end(EVENT_SETTLE, 0);
    const double filled = (double)self->count / self->capacity;
    TRY(stages_agree(stages, stages_poll(stages, stages->current == STAGE_SETTLE ? filled : -1)));
    states_append(self, settled, ready);
    done += ready;
  }
  comm_reduce(comm, &unsettled, 1, MPI_INT, MPI_SUM);
  self->unsettled += unsettled;
  return PERCEPT_OK;
}
