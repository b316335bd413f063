#include "base/relay.h"

enum { MESSAGE_BYTES = 2 << 20, RELAY_TAG = 1 };

static Status pass_rows(const Relay *relay, bool inward) {
  const int rank = comm_rank(relay->comm);
  const int most_rows = (int)MAX(1, MESSAGE_BYTES / MAX(1, relay->row_bytes));
  const RowHandler fill = inward ? relay->at_owner : relay->at_first_rank;
  const RowHandler empty = inward ? relay->at_first_rank : relay->at_owner;
  g_autofree void *data = g_malloc0_n(most_rows, relay->row_bytes);
  Status status = PERCEPT_OK;
  for (int owner = 0; owner < comm_size(relay->comm); owner++) {
    const int sender = inward ? owner : 0;
    const int receiver = inward ? 0 : owner;
    Range owned = relay->own;
    MPI_Bcast(&owned, 2, MPI_INT, owner, relay->comm);
    if (rank != sender && rank != receiver) continue;
    for (int at = 0; at < owned.count; at += most_rows) {
      const Range rows = {owned.first + at, MIN(most_rows, owned.count - at)};
      const int bytes = narrow(rows.count * relay->row_bytes);
      if (rank == sender && status == PERCEPT_OK) status = fill(rows, data, relay->context);
      if (rank != receiver) MPI_Ssend(data, bytes, MPI_BYTE, receiver, RELAY_TAG, relay->comm);
      if (rank != sender)
        MPI_Recv(data, bytes, MPI_BYTE, sender, RELAY_TAG, relay->comm, MPI_STATUS_IGNORE);
      if (rank == receiver && status == PERCEPT_OK) status = empty(rows, data, relay->context);
    }
  }
  return comm_agree(relay->comm, status);
}

Status relay_to_first_rank(const Relay *relay) { return pass_rows(relay, true); }

Status relay_from_first_rank(const Relay *relay) { return pass_rows(relay, false); }
