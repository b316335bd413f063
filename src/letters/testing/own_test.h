/* The model's own test of a network, under one test condition. */
#pragma once

#include "letters/testing/trials.h"

typedef struct {
  DegradationOptions degradation;
  ReadoutOptions readout;
  TrialStorage storage;
  double training_noise; /* the flips that the naive template matcher expects */
  bool with_matrices, with_pictures, curve_by_letter, curve_confusions;
} TestOptions;

Status own_test_run(const Run *run, Network *network, const TestOptions *options, Bundle *record);
