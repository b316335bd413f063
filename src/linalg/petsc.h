/* Starting PETSc, and the stages and events that `-log_view` shows. */
#pragma once

#include "base/comm.h"

/* Keeps a command-line word for PETSc, such as "-log_view". */
void petsc_add_argument(const char *argument);
/* Collective, unless it has been done. Both lists end with NULL, and last as long as the process.
 */
Status petsc_start(MPI_Comm comm, const char *const *stage_names, const char *const *event_names);
void petsc_finish(void);

/* Leaves the current stage and enters another, or none if `stage` is negative. */
void petsc_enter_stage(int stage);

/* These do nothing unless petsc_start was given the event. */
void petsc_event_begin(const char *event);
void petsc_event_end(const char *event, double operations);

/* Turns a PETSc error code into a status. */
Status petsc_status(int code);

/* PETSc's Mat, without its headers. */
typedef struct _p_Mat *SparseMatrix; // NOLINT(bugprone-reserved-identifier): PETSc's name
/* Counts the entries in a row of a sparse matrix, and copies out their columns unless that is NULL.
 */
int petsc_row_columns(SparseMatrix matrix, int row, int *columns);
