/* The stages of a cohort run: their time and memory, and the run's progress through them. */
#pragma once

#include "linalg/petsc.h"
#include "model/model.h"

typedef enum {
  STAGE_PREPARE,
  STAGE_SETTLE,
  STAGE_WHITEN,
  STAGE_TRAIN,
  STAGE_TEST,
  STAGE_SPEECH,
  STAGE_COUNT
} RunStage;
/* Ends with NULL. */
extern const char *const STAGE_NAMES[];

/* Events that `-log_view` shows; stages.c lists them all. */
#define EVENT_SETTLE "Settle"
#define EVENT_NEIGHBOURS "Neighbours"
#define EVENT_SCREEN "Screen"
#define EVENT_SOLVE "Solve"
#define EVENT_ALIGN "Align"

/* As petsc_start, with the model's stages and events. */
Status stages_start_petsc(MPI_Comm comm);

typedef struct {
  const Run *run;
  double expected[STAGE_COUNT]; /* seconds, for progress alone */
  double seconds[STAGE_COUNT], peak_bytes[STAGE_COUNT];
  RunStage current;
  double entered, next_sample, fraction;
} Stages;

/* `expected` may be NULL. */
Stages stages_start(const Run *run, const double *expected);
void stages_enter(Stages *stages, RunStage stage);
/* Stops the clock, between calls of the model. */
void stages_pause(Stages *stages);
/* Starts it again, in `stage`. */
void stages_resume(Stages *stages, RunStage stage);
/* Polls the host from one rank. A negative fraction of the stage leaves the progress as it was. */
Status stages_poll(Stages *stages, double fraction);
/* Collective: run_agree. */
Status stages_agree(Stages *stages, Status status);
/* Collective: records each stage's seconds, and the peak of the rank that needed most. */
void stages_record(Stages *stages, Bundle *record);
