/* Starting PETSc, and the stages and events that `-log_view` shows. */
#pragma once

#include "base/error.h"

/* Keeps a command-line word for PETSc, such as "-log_view". */
void petsc_add_argument(const char *argument);
/* Collective over all ranks. `stage_names` ends with NULL. */
Status petsc_start(const char *const *stage_names);
void petsc_finish(void);

/* Leaves the current stage and enters another, or none if `stage` is negative. */
void petsc_enter_stage(int stage);

typedef enum {
  EVENT_SETTLE,
  EVENT_GRAM,
  EVENT_FACTORISE,
  EVENT_WHITEN,
  EVENT_SCREEN,
  EVENT_SOLVE,
  EVENT_COUNT
} Event;

/* These do nothing until PETSc is started. */
void petsc_event_begin(Event event);
void petsc_event_end(Event event, double operations);

/* Turns a PETSc error code into a status. */
Status petsc_status(int code);
