/* What the parts of the public interface share. */
#pragma once

#include "base/comm.h"

/* MPI_COMM_NULL unless the library is started. */
MPI_Comm library_comm(void);
Status library_check_started(void);

/* While one of these lives, the BLAS has one thread, since the ranks fill the cores:
   `g_auto(Computing) computing = computing_start();` */
typedef struct {
  int hosts_threads;
} Computing;
Computing computing_start(void);
void computing_end(Computing *computing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Computing, computing_end)
