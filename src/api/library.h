/* What the parts of the public interface share. */
#pragma once

#include "base/comm.h"

/* MPI_COMM_NULL unless the library is started. */
MPI_Comm library_comm(void);
Status library_check_started(void);

/* The ranks fill the cores, so the BLAS has one thread from here to the end of the scope. */
#define COMPUTE_IN_THIS_SCOPE g_auto(Computing) computing G_GNUC_UNUSED = computing_start()

typedef struct {
  int hosts_threads;
} Computing;
Computing computing_start(void);
void computing_end(Computing *computing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Computing, computing_end)
