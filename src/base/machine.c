#include "base/machine.h"

#include "base/memory.h"

Machine machine_of(MPI_Comm comm) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  Machine machine = {comm_size(comm), comm_size(node), memory_of_node()};
  MPI_Comm_free(&node);
  /* Slurm grants memory by the core, so judge every node by the least memory for each rank. */
  double for_each_rank = machine.node_bytes / machine.ranks_per_node;
  comm_reduce(comm, &for_each_rank, 1, MPI_DOUBLE, MPI_MIN);
  comm_reduce(comm, &machine.ranks_per_node, 1, MPI_INT, MPI_MAX);
  machine.node_bytes = for_each_rank * machine.ranks_per_node;
  return machine;
}
