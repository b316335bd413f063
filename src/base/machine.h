/* The ranks of a job, the nodes that they lie on, and the memory there. */
#pragma once

#include "base/comm.h"

typedef struct {
  int node;             /* named by its lowest rank */
  int memory_namespace; /* within the node */
  double node_bytes;    /* what all the ranks of that node may use together */
  double process_bytes; /* what this rank may map */
} Place;

typedef struct {
  int ranks;
  /* For work that is divided evenly: the fullest node, given the least memory that any rank has. */
  int ranks_per_node;
  double node_bytes;
  Place *places; /* for each rank */
} Machine;

/* Collective. */
Machine machine_of(MPI_Comm comm);
/* Nodes that are filled in turn, and have no limit on memory. */
Machine machine_unlimited(int ranks, int ranks_per_node);
void machine_clear(Machine *machine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Machine, machine_clear)
