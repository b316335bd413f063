/* Matrices that the ranks of a run fill together and that each node holds once, in shared memory.

   That memory is a System V segment. An MPI window would lie in /dev/shm, which containers keep
   small, and could only be freed by all ranks together. */
#pragma once

#include "base/comm.h"

/* How the ranks of a communicator lie on nodes. */
typedef struct {
  MPI_Comm comm, node, leaders;
  int *node_of_rank;
  int nodes;
  double shared_bytes, peak_shared_bytes; /* in segments that several ranks use */
  double bytes_from_other_nodes;
} Topology;

/* Collective. Destroying it waits for no other rank. */
Topology *topology_create(MPI_Comm comm);
void topology_destroy(Topology *topology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topology, topology_destroy)

typedef struct {
  Topology *topology;
  size_t row_bytes, bytes;
  void *data; /* zeroed and aligned to a cache line */
  bool in_segment;
} SharedRows;

/* Collective, but each rank may destroy its matrix whenever it likes. */
Status shared_rows_create(Topology *topology, size_t rows, size_t row_bytes, SharedRows **shared);
void shared_rows_destroy(SharedRows *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SharedRows, shared_rows_destroy)

/* Collective. Shows every rank the rows that each has just written. */
void shared_rows_publish(SharedRows *shared, Range written);
