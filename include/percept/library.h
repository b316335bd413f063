/* Starting and ending the library.

   Calls that can fail return a PerceptStatus, and percept_error_message() then gives the reason.
   "Collective" calls are made by every rank with the same arguments, and return the same status on
   all; only rank 0 touches files or prints. Tables go to the stream that a call is given, and notes
   to standard error. Lists of texts end with NULL. A lone process needs no launcher.

   The library leaves the environment, signals and the BLAS's threads as it found them. It is not
   thread-safe. */
#ifndef PERCEPT_LIBRARY_H
#define PERCEPT_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "percept/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PERCEPT_API __attribute__((visibility("default")))

PERCEPT_API const char *percept_version(void);
PERCEPT_API const char *percept_error_message(void);

/* Collective over MPI_COMM_WORLD, and needed before other collective calls. Starts MPI unless the
   caller has. percept/communicator.h starts the library on fewer ranks. */
PERCEPT_API PerceptStatus percept_start(void);
/* Collective. Ends whatever the library started; its MPI ends with the process, so the library may
   be started again. */
PERCEPT_API void percept_finish(void);
/* Keeps a command-line word for PETSc, such as "-log_view". It must last until percept_finish. */
PERCEPT_API void percept_add_petsc_argument(const char *word);

#ifdef __cplusplus
}
#endif
#endif
