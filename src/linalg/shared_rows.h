/* Matrices that the ranks of a run fill together and that each node holds once, in shared memory.

   That memory is a System V segment. An MPI window would lie in /dev/shm, which containers keep
   small, and could only be freed by all ranks together. */
#pragma once

#include "linalg/topology.h"

typedef struct {
  Topology *topology;
  size_t row_bytes, bytes;
  size_t used_bytes; /* all of them, unless they were only reserved */
  void *data;        /* zeroed and aligned to a cache line */
  bool in_segment;
} SharedRows;

/* Collective, but each rank may destroy its matrix whenever it likes. */
Status shared_rows_create(Topology *topology, size_t rows, size_t row_bytes, SharedRows **shared);
/* The same for bytes that are filled from the start, and take no memory until then. */
Status shared_bytes_reserve(Topology *topology, size_t bytes, SharedRows **shared);
void shared_rows_destroy(SharedRows *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SharedRows, shared_rows_destroy)

/* Collective. Each shows every rank what each has just written. */
void shared_rows_publish(SharedRows *shared, Range written);
void shared_bytes_publish(SharedRows *shared, size_t first, size_t count);
/* The same for a new matrix of which the ranks wrote any parts, no two the same. */
void shared_rows_merge(SharedRows *shared);

typedef struct {
  void *pointer; /* the address of the pointer to an array */
  size_t bytes;
} NodeArray;

/* Collective. Moves arrays that each node's leader has allocated into `*holder`, and points every
   rank at them there. Only the leaders' sizes count. If it fails, the pointers are NULL. */
Status shared_arrays_create(Topology *topology, const NodeArray *arrays, int count,
                            SharedRows **holder);
