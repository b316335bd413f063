#include "base/machine.h"

#include <math.h>

#include "base/memory.h"

Machine machine_of(MPI_Comm comm) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  Place own = {.node = comm_rank(comm),
               .memory_namespace = memory_namespace(),
               .node_bytes = memory_of_node(),
               .process_bytes = memory_mappable()};
  comm_reduce(node, &own.node, 1, MPI_INT, MPI_MIN);
  comm_reduce(node, &own.node_bytes, 1, MPI_DOUBLE, MPI_MIN);
  Machine machine = {.ranks = comm_size(comm),
                     .ranks_per_node = comm_size(node),
                     .places = g_new(Place, comm_size(comm))};
  MPI_Comm_free(&node);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, machine.places, sizeof own, MPI_BYTE, comm);

  double for_each_rank = MIN(own.node_bytes / machine.ranks_per_node, own.process_bytes);
  comm_reduce(comm, &for_each_rank, 1, MPI_DOUBLE, MPI_MIN);
  comm_reduce(comm, &machine.ranks_per_node, 1, MPI_INT, MPI_MAX);
  machine.node_bytes = for_each_rank * machine.ranks_per_node;
  return machine;
}

Machine machine_unlimited(int ranks, int ranks_per_node) {
  const Machine machine = {.ranks = ranks,
                           .ranks_per_node = ranks_per_node,
                           .node_bytes = INFINITY,
                           .places = g_new(Place, ranks)};
  for (int rank = 0; rank < ranks; rank++)
    machine.places[rank] = (Place){
        .node = rank - rank % ranks_per_node, .node_bytes = INFINITY, .process_bytes = INFINITY};
  return machine;
}

void machine_clear(Machine *machine) { g_clear_pointer(&machine->places, g_free); }
