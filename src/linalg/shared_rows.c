#include "linalg/shared_rows.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/shm.h>

#include "base/memory.h"

enum { LARGEST_MESSAGE = 1 << 26, CACHE_LINE = 64 };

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
  return PERCEPT_OK;
}

/* Collective over the node. */
static Status share_segment(SharedRows *shared) {
  MPI_Comm node = shared->topology->node;
  const bool leads = comm_rank(node) == 0;
  int segment = -1;
  Status status = PERCEPT_OK;
  if (leads) {
    segment = shmget(IPC_PRIVATE, MAX(shared->bytes, 1), SHM_NORESERVE | 0600);
    status = attach(shared, segment);
    /* It now goes with its last user, however the job ends. Linux still lets the others attach. */
    if (segment >= 0) shmctl(segment, IPC_RMID, NULL);
  }
  TRY(comm_agree(node, status));
  MPI_Bcast(&segment, 1, MPI_INT, 0, node);
  return leads ? PERCEPT_OK : attach(shared, segment);
}

static void count_as_used(SharedRows *shared, size_t bytes) {
  Topology *topology = shared->topology;
  if (bytes <= shared->used_bytes) return;
  if (shared->in_segment) topology->shared_bytes += (double)(bytes - shared->used_bytes);
  topology->peak_shared_bytes = MAX(topology->peak_shared_bytes, topology->shared_bytes);
  shared->used_bytes = bytes;
}

Status shared_bytes_reserve(Topology *topology, size_t bytes, SharedRows **created) {
  g_autoptr(SharedRows) shared = g_new(SharedRows, 1);
  *shared = (SharedRows){.topology = topology, .row_bytes = 1, .bytes = bytes};
  const bool alone = comm_size(topology->node) == 1;
  if (alone) shared->data = memory_aligned(shared->bytes);
  TRY(comm_agree(topology->comm, alone ? PERCEPT_OK : share_segment(shared)));
  *created = g_steal_pointer(&shared);
  return PERCEPT_OK;
}

Status shared_rows_create(Topology *topology, size_t rows, size_t row_bytes, SharedRows **created) {
  TRY(shared_bytes_reserve(topology, rows * row_bytes, created));
  SharedRows *shared = *created;
  shared->row_bytes = row_bytes;
  count_as_used(shared, shared->bytes);
  if (!shared->in_segment) return PERCEPT_OK;
  /* A page lies near the core that touches it first. */
  const Range own = comm_share(topology->node, narrow(rows));
  memset((char *)shared->data + own.first * row_bytes, 0, own.count * row_bytes);
  fence(shared);
  return PERCEPT_OK;
}

void shared_rows_destroy(SharedRows *shared) {
  if (!shared) return;
  if (shared->in_segment) {
    shmdt(shared->data);
    shared->topology->shared_bytes -= (double)shared->used_bytes;
  } else {
    g_free(shared->data);
  }
  g_free(shared);
}

typedef struct {
  uint64_t first, count;
} Stretch;

static void start_sending(SharedRows *shared, Stretch stretch, int from_node, GArray *requests) {
  Topology *topology = shared->topology;
  for (size_t at = 0; at < stretch.count; at += LARGEST_MESSAGE) {
    g_array_set_size(requests, requests->len + 1);
    MPI_Ibcast((char *)shared->data + stretch.first + at,
               narrow(MIN(stretch.count - at, LARGEST_MESSAGE)), MPI_BYTE, from_node,
               topology->leaders, &g_array_index(requests, MPI_Request, requests->len - 1));
  }
  if (from_node != comm_rank(topology->leaders))
    topology->bytes_from_other_nodes += (double)stretch.count;
}

/* All nodes send at once, each what its neighbouring ranks wrote end to end as one message. */
static void exchange(SharedRows *shared, const Stretch *written) {
  const Topology *topology = shared->topology;
  const int size = comm_size(topology->comm);
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(MPI_Request));
  for (int rank = 0; rank < size;) {
    const int node = topology->node_of_rank[rank];
    Stretch joined = written[rank++];
    while (rank < size && topology->node_of_rank[rank] == node &&
           written[rank].first == joined.first + joined.count)
      joined.count += written[rank++].count;
    start_sending(shared, joined, node, requests);
  }
  MPI_Waitall((int)requests->len, (MPI_Request *)requests->data, MPI_STATUSES_IGNORE);
}

void shared_bytes_publish(SharedRows *shared, size_t first, size_t count) {
  const Topology *topology = shared->topology;
  const int size = comm_size(topology->comm);
  g_autofree Stretch *written = g_new(Stretch, size);
  fence(shared);
  MPI_Allgather(&(Stretch){first, count}, 2, MPI_UINT64_T, written, 2, MPI_UINT64_T,
                topology->comm);
  for (int rank = 0; rank < size; rank++)
    count_as_used(shared, written[rank].first + written[rank].count);
  if (topology->nodes == 1) return;
  if (topology_leads(topology)) exchange(shared, written);
  fence(shared);
}

void shared_rows_publish(SharedRows *shared, Range written) {
  shared_bytes_publish(shared, written.first * shared->row_bytes,
                       written.count * shared->row_bytes);
}

void shared_rows_merge(SharedRows *shared) {
  Topology *topology = shared->topology;
  fence(shared);
  if (topology->nodes == 1) return;
  for (size_t at = 0; at < shared->bytes && topology_leads(topology); at += LARGEST_MESSAGE)
    comm_reduce(topology->leaders, (char *)shared->data + at,
                MIN(shared->bytes - at, LARGEST_MESSAGE), MPI_BYTE, MPI_BOR);
  if (topology_leads(topology)) topology->bytes_from_other_nodes += (double)shared->bytes;
  fence(shared);
}

Status shared_arrays_create(Topology *topology, const NodeArray *arrays, int count,
                            SharedRows **holder) {
  g_autofree uint64_t *starts = g_new0(uint64_t, count + 1);
  for (int i = 0; i < count; i++)
    starts[i + 1] = starts[i] + (arrays[i].bytes / CACHE_LINE + 1) * CACHE_LINE;
  MPI_Bcast(starts, count + 1, MPI_UINT64_T, 0, topology->node);
  const Status status = shared_bytes_reserve(topology, starts[count], holder);
  for (int i = 0; i < count; i++) {
    void **pointer = arrays[i].pointer;
    g_autofree void *own = topology_leads(topology) ? *pointer : NULL;
    *pointer = status == PERCEPT_OK ? (char *)(*holder)->data + starts[i] : NULL;
    if (own && *pointer) memcpy(*pointer, own, arrays[i].bytes);
  }
  TRY(status);
  count_as_used(*holder, starts[count]);
  fence(*holder);
  return PERCEPT_OK;
}
