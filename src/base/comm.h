/* Small conveniences over MPI. MPI's own errors abort the job, so its calls go unchecked. */
#pragma once

#include <mpi.h>

#include "base/bundle.h"

/* Starts MPI unless it is running. MPI cannot start twice, so comm_finish only lets it end with the
   process, and only if comm_start started it. */
void comm_start(void);
void comm_finish(void);

int comm_rank(MPI_Comm comm);
int comm_size(MPI_Comm comm);

/* Collective. If any rank failed, all return the lowest such rank's status and hold its message. */
Status comm_agree(MPI_Comm comm, Status status);
/* Collective. Replaces `*bundle` on the other ranks with the root's. */
void comm_broadcast(MPI_Comm comm, int root, Bundle **bundle);
/* Collective. Every rank's array end to end on rank 0, NULL elsewhere. */
GArray *comm_gather(MPI_Comm comm, const GArray *own);
/* Collective, in place. */
void comm_reduce(MPI_Comm comm, void *values, size_t count, MPI_Datatype type, MPI_Op operation);
/* A barrier that sleeps, for waits that may be long. */
void comm_rest(MPI_Comm comm);

typedef struct {
  int first, count;
} Range;

/* Part `part` of `total` items divided as evenly as possible, the longer parts first. */
Range range_part(int total, int part, int parts);
Range comm_share(MPI_Comm comm, int total);

/* Narrows a count for MPI, BLAS or ScaLAPACK; stated limits keep it in range, or the job aborts. */
int narrow(size_t count);
