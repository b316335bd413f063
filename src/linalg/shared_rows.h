/* Matrices that the ranks of a run fill together and that each node holds once, in shared memory.
 */
#pragma once

#include "base/comm.h"

/* How the ranks of a communicator lie on nodes. */
typedef struct {
  MPI_Comm comm, node, leaders;
  int *node_of_rank;
  int nodes;
  double shared_bytes, peak_shared_bytes; /* in windows that several ranks use */
  double bytes_from_other_nodes;
} Topology;

/* All of these are collective. */
Topology *topology_create(MPI_Comm comm);
void topology_destroy(Topology *topology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topology, topology_destroy)

typedef struct {
  Topology *topology;
  MPI_Win window;
  size_t row_bytes, bytes;
  void *data, *allocation; /* zeroed and aligned to a cache line */
} SharedRows;

Status shared_rows_create(Topology *topology, size_t rows, size_t row_bytes, SharedRows **shared);
void shared_rows_destroy(SharedRows *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SharedRows, shared_rows_destroy)

/* Shows every rank the rows that each has just written. */
void shared_rows_publish(SharedRows *shared, Range written);
