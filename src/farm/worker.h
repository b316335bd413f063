/* Every rank's side of the farm: takes jobs, runs them in its group, and serves them as Host. */
#pragma once

#include "farm/coordinator.h"
#include "percept/percept.h"

/* What every rank knows of the job. */
typedef struct {
  const Study *study;
  Assets *assets;
  const PerceptRunOptions *options;
  MPI_Comm world;
  Mailbox *mailbox;
  Coordinator *coordinator; /* on rank 0 */
  double deadline;          /* on clock_seconds; 0 for none */
  const bool *saves;        /* for each job, whether it saves its network; NULL if none does */
  int resumed;              /* whether checkpoints may exist */
} Farm;

/* Collective: works until the wave's jobs are done or the job stops. Returns the seconds that it
   then waited for the other ranks, which the next wave counts as idle. */
double worker_run_wave(const Farm *farm, int group_size, double idle_seconds);

/* Asks the job to stop; safe in a signal handler. */
void worker_request_stop(void);
void worker_clear_stop(void);
