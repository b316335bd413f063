#include "linalg/shared_rows.h"

#include <sys/statvfs.h>

#include "base/memory.h"

enum { ALIGNMENT = 64, LARGEST_MESSAGE = 1 << 28 };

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

/* Open MPI keeps a window in /dev/shm, and a write beyond its capacity kills the process. */
static Status check_room(const Topology *topology, size_t bytes) {
  const char *chosen = g_getenv("OMPI_MCA_osc_sm_backing_directory");
  const char *folder = chosen ? chosen : "/dev/shm";
  struct statvfs about;
  if (comm_size(topology->node) == 1 || statvfs(folder, &about) != 0) return PERCEPT_OK;
  const double room = (double)about.f_bavail * (double)about.f_frsize;
  ENSURE(1.1 * (double)bytes < room,
         "the ranks of a node share %.0f MB of states, but %s has only %.0f MB free; enlarge it, "
         "or name another folder in OMPI_MCA_osc_sm_backing_directory",
         (double)bytes / MEGABYTE, folder, room / MEGABYTE);
  return PERCEPT_OK;
}

Status shared_rows_create(Topology *topology, size_t rows, size_t row_bytes, SharedRows **created) {
  TRY(comm_agree(topology->comm, check_room(topology, rows * row_bytes)));
  SharedRows *shared = *created = g_new(SharedRows, 1);
  *shared = (SharedRows){topology, MPI_WIN_NULL, row_bytes, rows * row_bytes, NULL, NULL};
  if (comm_size(topology->node) == 1) {
    shared->data = shared->allocation = memory_aligned(shared->bytes);
    return PERCEPT_OK;
  }
  MPI_Aint bytes = comm_rank(topology->node) == 0 ? (MPI_Aint)shared->bytes + ALIGNMENT : 0;
  char *base = NULL;
  MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, topology->node, &base, &shared->window);
  MPI_Win_shared_query(shared->window, 0, &bytes, &(int){0}, &base);
  shared->data = base + -(uintptr_t)base % ALIGNMENT;
  const Range own = comm_share(topology->node, narrow(rows));
  memset((char *)shared->data + own.first * row_bytes, 0, own.count * row_bytes);
  MPI_Win_fence(0, shared->window);
  topology->shared_bytes += (double)shared->bytes;
  topology->peak_shared_bytes = MAX(topology->peak_shared_bytes, topology->shared_bytes);
  return PERCEPT_OK;
}

void shared_rows_destroy(SharedRows *shared) {
  if (!shared) return;
  if (shared->window != MPI_WIN_NULL) {
    MPI_Win_free(&shared->window);
    shared->topology->shared_bytes -= (double)shared->bytes;
  }
  g_free(shared->allocation);
  g_free(shared);
}

static void fence(const SharedRows *shared) {
  if (shared->window != MPI_WIN_NULL) MPI_Win_fence(0, shared->window);
}

static void send_between_nodes(SharedRows *shared, Range rows, int from_node) {
  Topology *topology = shared->topology;
  char *at = (char *)shared->data + rows.first * shared->row_bytes;
  for (size_t left = rows.count * shared->row_bytes; left;) {
    const size_t bytes = MIN(left, LARGEST_MESSAGE);
    MPI_Bcast(at, narrow(bytes), MPI_BYTE, from_node, topology->leaders);
    if (from_node != comm_rank(topology->leaders))
      topology->bytes_from_other_nodes += (double)bytes;
    at += bytes, left -= bytes;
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
