#include "api/library.h"

#include "kernels/dispatch.h"
#include "linalg/blas.h"
#include "linalg/petsc.h"
#include "percept/communicator.h"
#include "version.h"

static MPI_Comm own_comm;
static bool started;

const char *percept_version(void) { return PERCEPT_VERSION; }
const char *percept_error_message(void) { return error_message(); }
void percept_add_petsc_argument(const char *word) { petsc_add_argument(word); }

MPI_Comm library_comm(void) { return started ? own_comm : MPI_COMM_NULL; }

Status library_check_started(void) {
  REQUIRE(started, "percept_start has not been called");
  return PERCEPT_OK;
}

static void leave_comm(void) {
  petsc_finish();
  if (started) MPI_Comm_free(&own_comm);
  started = false;
}

PerceptStatus percept_start_on(MPI_Comm comm) {
  leave_comm();
  MPI_Comm_dup(comm, &own_comm); /* our messages never meet the host's */
  MPI_Comm_set_errhandler(own_comm, MPI_ERRORS_ARE_FATAL);
  started = true;
  return comm_agree(own_comm, kernels_select(NULL));
}

PerceptStatus percept_start(void) {
  comm_start();
  return percept_start_on(MPI_COMM_WORLD);
}

void percept_finish(void) {
  int ended = 0;
  MPI_Finalized(&ended);
  started &= !ended;
  leave_comm();
  comm_finish();
}

Computing computing_start(void) { return (Computing){blas_set_threads(1)}; }

void computing_end(Computing *computing) {
  if (computing->hosts_threads > 1) blas_set_threads(computing->hosts_threads);
}
