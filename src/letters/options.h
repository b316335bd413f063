/* From a cell's keys to the options of the network, its training and its tests. */
#pragma once

#include "letters/networks/training.h"
#include "letters/testing/own_test.h"

Architecture architecture_of(const Parameters *parameters);
NetworkShape network_shape(const Parameters *parameters);
/* A detail run stores confusions, distances and its learning curve. */
bool is_detail_run(const Parameters *parameters, uint64_t run);
TrainingOptions training_options(const Parameters *parameters, uint64_t run);

Status readout_check(const Parameters *parameters);
/* The rows of trials come from the user's pictures or, without a table of those, the own test. */
typedef enum { OWN_TEST, USER_PICTURES } TestKind;
TrialStorage trial_storage(const Parameters *parameters, TestKind kind);
TestOptions test_options(const Run *run, TestKind kind);
