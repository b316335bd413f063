/* Runs a study on a communicator, from checking its inputs to publishing its results. */
#pragma once

#include "percept/percept.h"
#include "study/study.h"

/* Collective; every rank passes the same study and options, and gets the same status. */
Status farm_run(const Study *study, const PerceptRunOptions *options, MPI_Comm comm);
