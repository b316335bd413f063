/* Rank 0's part of a job before the first run and after the last: what there is to do, and where
   it is stored. */
#pragma once

#include "farm/archive.h"
#include "farm/progress.h"
#include "farm/schedule.h"
#include "percept/percept.h"

typedef struct {
  const PerceptRunOptions *options;
  Study *study; /* resolved, with what it has adopted from stored work */
  Schedule *schedule;
  Workspace *workspace;
  Archive *archive;
  Progress progress;
  bool *saves;  /* for each job, whether it saves its network; NULL without --save-model */
  bool current; /* the output needs no work */
} Agenda;

/* Checks the study, its inputs and all that will be written, and tells the user what is to be done.
 */
Status agenda_open(Agenda *agenda, const Study *study, const PerceptRunOptions *options,
                   Assets *assets, Machine machine);
/* Writes the output, unless the runs ended with a failure or too early. */
Status agenda_close(Agenda *agenda, Status outcome, int ranks, double idle_seconds);
void agenda_clear(Agenda *agenda);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Agenda, agenda_clear)
