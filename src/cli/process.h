/* The choices that hold for the whole process, which the library leaves to its host. */
#pragma once

#include "base/error.h"

/* Gives the BLAS one thread, and sets the variables that Open MPI reads. Call it first. */
void process_prepare(void);
/* Whether a launcher started this process as a rank of a job. */
bool process_is_launched(void);
/* Starts MPI in such a process. */
void process_join_ranks(void);
/* Fails if `ulimit -v` leaves too little for MPI and the BLAS, which would hang or abort. */
Status process_reserve_memory(void);
/* Fails if srun started several copies that MPI has not joined. */
Status process_check_joined(void);
/* Whether this process is the one that prints, among ranks or such copies. */
bool process_speaks(void);
