/* For programs that use MPI themselves. Only this header needs mpi.h. */
#ifndef PERCEPT_COMMUNICATOR_H
#define PERCEPT_COMMUNICATOR_H

#include <mpi.h>

#include "percept/library.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As percept_start, but collective calls are then made by the ranks of `comm` alone. */
PERCEPT_API PerceptStatus percept_start_on(MPI_Comm comm);

#ifdef __cplusplus
}
#endif
#endif
