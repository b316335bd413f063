#include "base/comm.h"

#include <limits.h>
#include <stdlib.h>

static bool in_use;

/* A rank that exits in mid-work must abort the job, not wait here for the others. */
static void end_mpi(void) {
  int ended = 0;
  MPI_Finalized(&ended);
  if (!ended && !in_use) MPI_Finalize();
}

void comm_start(void) {
  int running = 0;
  MPI_Initialized(&running);
  in_use = true;
  if (running) return;
  MPI_Init(NULL, NULL);
  (void)atexit(end_mpi);
}

void comm_finish(void) { in_use = false; }

int comm_rank(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int comm_size(MPI_Comm comm) {
  int size = 1;
  MPI_Comm_size(comm, &size);
  return size;
}

Status comm_agree(MPI_Comm comm, Status status) {
  int first_failed = status == PERCEPT_OK ? INT_MAX : comm_rank(comm);
  comm_reduce(comm, &first_failed, 1, MPI_INT, MPI_MIN);
  if (first_failed == INT_MAX) return status;
  g_autoptr(Bundle) report = bundle_create();
  bundle_add_int(report, "status", (int)status);
  bundle_add_text(report, "message", error_message());
  comm_broadcast(comm, first_failed, &report);
  const Status shared = (Status)bundle_int(report, "status");
  return FAILURE(shared == PERCEPT_OK ? PERCEPT_FAILED : shared, "%s",
                 bundle_text(report, "message"));
}

void comm_broadcast(MPI_Comm comm, int root, Bundle **bundle) {
  if (comm_size(comm) == 1) return;
  g_autoptr(GBytes) packed = comm_rank(comm) == root ? bundle_pack(*bundle) : NULL;
  int bytes = packed ? narrow(g_bytes_get_size(packed)) : 0;
  MPI_Bcast(&bytes, 1, MPI_INT, root, comm);
  if (packed) {
    MPI_Bcast((void *)g_bytes_get_data(packed, NULL), bytes, MPI_BYTE, root, comm);
    return;
  }
  g_autofree char *data = g_malloc(bytes);
  MPI_Bcast(data, bytes, MPI_BYTE, root, comm);
  bundle_destroy(*bundle);
  *bundle = bundle_unpack(data, bytes);
}

GArray *comm_gather(MPI_Comm comm, const GArray *own) {
  const int size = comm_size(comm);
  const guint element = g_array_get_element_size((GArray *)own);
  const int bytes = narrow((size_t)own->len * element);
  g_autofree int *counts = g_new0(int, size);
  g_autofree int *starts = g_new0(int, size + 1);
  MPI_Gather(&bytes, 1, MPI_INT, counts, 1, MPI_INT, 0, comm);
  for (int r = 0; r < size; r++) starts[r + 1] = narrow((size_t)starts[r] + counts[r]);
  GArray *all = comm_rank(comm) == 0 ? g_array_new(FALSE, FALSE, element) : NULL;
  if (all) g_array_set_size(all, starts[size] / element);
  MPI_Gatherv(own->data, bytes, MPI_BYTE, all ? all->data : NULL, counts, starts, MPI_BYTE, 0,
              comm);
  return all;
}

void comm_reduce(MPI_Comm comm, void *values, size_t count, MPI_Datatype type, MPI_Op operation) {
  if (count) MPI_Allreduce(MPI_IN_PLACE, values, narrow(count), type, operation, comm);
}

void comm_rest(MPI_Comm comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm, &request);
  for (;;) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done) return;
    g_usleep(200);
  }
}

Range range_part(int total, int part, int parts) {
  const int base = total / parts, longer = total % parts;
  return (Range){part * base + MIN(part, longer), base + (part < longer)};
}

Range comm_share(MPI_Comm comm, int total) {
  return range_part(total, comm_rank(comm), comm_size(comm));
}

int narrow(size_t count) {
  if (count > INT_MAX) g_error("%zu elements are too many for one MPI or BLAS call", count);
  return (int)count;
}
