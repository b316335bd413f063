/* For tests that need MPI. Open MPI leaks as it starts and ends, so leaks are looked for between.
 */
#pragma once

#include "base/comm.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define IF_SANITIZED(call) call
#else
#define IF_SANITIZED(call)
#endif

static inline void start_mpi(void) {
  IF_SANITIZED(__lsan_disable());
  comm_start();
  IF_SANITIZED(__lsan_enable());
}

static inline void finish_mpi(void) {
  IF_SANITIZED(__lsan_do_leak_check());
  comm_finish();
}
