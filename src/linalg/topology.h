/* How the ranks of a communicator lie on nodes. Ranks that cannot share memory, because each is in
   a container of its own, count as lying on separate nodes. */
#pragma once

#include "base/comm.h"

typedef struct {
  MPI_Comm comm, node, leaders; /* a node's first rank leads it */
  const int *node_of_rank;
  int nodes;
  double shared_bytes, peak_shared_bytes; /* in segments that several ranks use */
  double bytes_from_other_nodes;
} Topology;

/* Collective. Its communicators last as long as `comm` does, so one rank may destroy it alone. */
Topology *topology_create(MPI_Comm comm);
static inline void topology_destroy(Topology *topology) { g_free(topology); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topology, topology_destroy)

static inline bool topology_leads(const Topology *topology) {
  return topology->leaders != MPI_COMM_NULL;
}
