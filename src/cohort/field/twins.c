#include "cohort/field/twins.h"

#include <math.h>

#include "base/memory.h"

static const float TOLERANCE = 0.01F;

/* A packed state begins with a bit for each active unit. */
static uint64_t hash_active_units(const States *states, int row) {
  const uint64_t *starts = states->starts->data;
  return hash_bytes((const char *)states->packed->data + starts[row], states->field->stride / 8);
}

static bool alike(const States *states, int one, int other) {
  g_autofree float *a = aligned_new(float, states->field->stride);
  states_read(states, one, a);
  const float *b = states_row(states, other);
  for (int unit = 0; unit < states->field->units; unit++)
    if (fabsf(a[unit] - b[unit]) > TOLERANCE) return false;
  return true;
}

static void match(Twins *self, const States *states, uint64_t *hashes, int count) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
  self->first = g_new(int, count);
  self->has_twin = g_new0(bool, count);
  for (int row = 0; row < count; row++) {
    const uint64_t *earlier = g_hash_table_lookup(seen, &hashes[row]);
    if (!earlier) g_hash_table_add(seen, &hashes[row]);
    const int first = earlier ? (int)(earlier - hashes) : row;
    self->first[row] = row;
    if (first == row || !alike(states, first, row)) continue;
    self->first[row] = first;
    self->collisions += 1 + !self->has_twin[first];
    self->has_twin[first] = true;
    self->has_twin[row] = true;
  }
}

Status twins_create(const States *states, int count, Twins **created) {
  Topology *topology = states->packed->topology;
  Twins *self = g_new0(Twins, 1);
  *created = self;
  g_autoptr(SharedRows) hashes = NULL;
  TRY(shared_rows_create(topology, count, sizeof(uint64_t), &hashes));
  const Range own = comm_share(topology->comm, count);
  for (int row = own.first; row < own.first + own.count; row++)
    ((uint64_t *)hashes->data)[row] = hash_active_units(states, row);
  shared_rows_publish(hashes, own);
  if (topology_leads(topology)) match(self, states, hashes->data, count);
  MPI_Bcast(&self->collisions, 1, MPI_INT, 0, topology->node);
  const NodeArray arrays[] = {{&self->first, count * sizeof(int)},
                              {&self->has_twin, count * sizeof(bool)}};
  return shared_arrays_create(topology, arrays, G_N_ELEMENTS(arrays), &self->held);
}

void twins_destroy(Twins *self) {
  if (!self) return;
  shared_rows_destroy(self->held);
  g_free(self);
}
