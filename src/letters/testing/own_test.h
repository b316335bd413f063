/* The model's own test of a network, under one test condition. */
#pragma once

#include "letters/networks/trained.h"

Status testing_run(const Run *run, const TrainedNetwork *trained, Bundle *record);
