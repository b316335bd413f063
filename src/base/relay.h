/* Passes rows that are divided among the ranks to or from the first rank, a few megabytes at a
   time, so that it can write or read a file without holding them all. */
#pragma once

#include "base/comm.h"

/* Fills or empties `data`, which has `row_bytes` for each of the rows. */
typedef Status (*RowHandler)(Range rows, void *data, void *context);

typedef struct {
  MPI_Comm comm;
  Range own; /* this rank's rows */
  size_t row_bytes;
  RowHandler at_owner, at_first_rank;
  void *context;
} Relay;

/* Both are collective, take the owners in rank order, and return the same status on every rank. A
   rank calls no handler again after one has failed. */
Status relay_to_first_rank(const Relay *relay);
Status relay_from_first_rank(const Relay *relay);
