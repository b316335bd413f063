#pragma once

#include "base/comm.h"

/* The ranks of a job, and the memory beside them. */
typedef struct {
  int ranks, ranks_per_node;
  double node_bytes;
} Machine;

/* Collective. */
Machine machine_of(MPI_Comm comm);
