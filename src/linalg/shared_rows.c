#include "linalg/shared_rows.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/shm.h>

#include "base/memory.h"

enum { LARGEST_MESSAGE = 1 << 28 };

Topology *topology_create(MPI_Comm comm) {
  Topology *topology = g_new0(Topology, 1);
  topology->comm = comm;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &topology->node);
  const bool leads = comm_rank(topology->node) == 0;
  MPI_Comm_split(comm, leads ? 0 : MPI_UNDEFINED, 0, &topology->leaders);
  int place[] = {leads ? comm_rank(topology->leaders) : 0,
                 leads ? comm_size(topology->leaders) : 0};
  MPI_Bcast(place, 2, MPI_INT, 0, topology->node);
  topology->nodes = place[1];
  topology->node_of_rank = g_new(int, comm_size(comm));
  MPI_Allgather(place, 1, MPI_INT, topology->node_of_rank, 1, MPI_INT, comm);
  return topology;
}

void topology_destroy(Topology *topology) {
  if (!topology) return;
  if (topology->leaders != MPI_COMM_NULL) MPI_Comm_free(&topology->leaders);
  MPI_Comm_free(&topology->node);
  g_free(topology->node_of_rank);
  g_free(topology);
}

/* Lets the ranks of a node see what each other wrote. */
static void fence(const SharedRows *shared) {
  if (!shared->in_segment) return;
  atomic_thread_fence(memory_order_seq_cst);
  MPI_Barrier(shared->topology->node);
  atomic_thread_fence(memory_order_seq_cst);
}

static Status attach(SharedRows *shared, int segment) {
  void *data = segment < 0 ? NULL : shmat(segment, NULL, 0);
  ENSURE(data && (intptr_t)data != -1,
         "the ranks of a node cannot share %.0f MB of memory: %s; see `ipcs -l` and `ulimit -v`",
         (double)shared->bytes / MEGABYTE, g_strerror(errno));
  shared->data = data;
  shared->in_segment = true;
  Topology *topology = shared->topology;
  topology->shared_bytes += (double)shared->bytes;
  topology->peak_shared_bytes = MAX(topology->peak_shared_bytes, topology->shared_bytes);
  return PERCEPT_OK;
}

/* Collective over the node. */
static Status share_segment(SharedRows *shared) {
  MPI_Comm node = shared->topology->node;
  const bool leads = comm_rank(node) == 0;
  int segment = -1;
  Status status = PERCEPT_OK;
  if (leads) {
    segment = shmget(IPC_PRIVATE, MAX(shared->bytes, 1), 0600);
    status = attach(shared, segment);
    /* It now goes with its last user, however the job ends. Linux still lets the others attach. */
    if (segment >= 0) shmctl(segment, IPC_RMID, NULL);
  }
  TRY(comm_agree(node, status));
  MPI_Bcast(&segment, 1, MPI_INT, 0, node);
  return leads ? PERCEPT_OK : attach(shared, segment);
}

Status shared_rows_create(Topology *topology, size_t rows, size_t row_bytes, SharedRows **created) {
  g_autoptr(SharedRows) shared = g_new(SharedRows, 1);
  *shared = (SharedRows){.topology = topology, .row_bytes = row_bytes, .bytes = rows * row_bytes};
  const bool alone = comm_size(topology->node) == 1;
  if (alone) shared->data = memory_aligned(shared->bytes);
  TRY(comm_agree(topology->comm, alone ? PERCEPT_OK : share_segment(shared)));
  if (shared->in_segment) {
    /* A page lies near the core that touches it first. */
    const Range own = comm_share(topology->node, narrow(rows));
    memset((char *)shared->data + own.first * row_bytes, 0, own.count * row_bytes);
    fence(shared);
  }
  *created = g_steal_pointer(&shared);
  return PERCEPT_OK;
}

void shared_rows_destroy(SharedRows *shared) {
  if (!shared) return;
  if (shared->in_segment) {
    shmdt(shared->data);
    shared->topology->shared_bytes -= (double)shared->bytes;
  } else {
    g_free(shared->data);
  }
  g_free(shared);
}

static void send_between_nodes(SharedRows *shared, Range rows, int from_node) {
  Topology *topology = shared->topology;
  char *at = (char *)shared->data + rows.first * shared->row_bytes;
  for (size_t left = rows.count * shared->row_bytes; left;) {
    const size_t bytes = MIN(left, LARGEST_MESSAGE);
    MPI_Bcast(at, narrow(bytes), MPI_BYTE, from_node, topology->leaders);
    if (from_node != comm_rank(topology->leaders))
      topology->bytes_from_other_nodes += (double)bytes;
    at += bytes;
    left -= bytes;
  }
}

void shared_rows_publish(SharedRows *shared, Range written) {
  const Topology *topology = shared->topology;
  fence(shared);
  if (topology->nodes == 1) return;
  const int size = comm_size(topology->comm);
  g_autofree Range *all = g_new(Range, size);
  MPI_Allgather(&written, 2, MPI_INT, all, 2, MPI_INT, topology->comm);
  for (int rank = 0; rank < size && topology->leaders != MPI_COMM_NULL;) {
    const int node = topology->node_of_rank[rank];
    Range rows = all[rank++];
    while (rank < size && topology->node_of_rank[rank] == node &&
           all[rank].first == rows.first + rows.count)
      rows.count += all[rank++].count;
    send_between_nodes(shared, rows, node);
  }
  fence(shared);
}
