/* One run of the cohort model, as its stages share it. */
#pragma once

#include "cohort/output_layer.h"
#include "cohort/prefix_tree.h"
#include "linalg/targets.h"

typedef struct {
  const Run *run;
  Stages stages;
  Topology *topology;
  Vocabulary *vocabulary;
  PrefixTree *tree;
  Targets *targets;
  int *cohort_sizes; /* for each prefix */
  Field *field;
  States *states; /* of every prefix, then of their noisy copies */
  int copies;
  int *twins; /* NULL if no two prefixes share a state */
  int collisions, restored_words;
  OutputLayer *layer;
} Simulation;

static inline InputNoise simulation_noise(const Simulation *simulation, const char *key,
                                          Purpose purpose) {
  return (InputNoise){parameter_real(simulation->run->parameters, key), simulation->run->key,
                      purpose, 0};
}

/* Each of these is collective, and returns the same status on every rank. */
Status simulation_train(Simulation *simulation);
Status simulation_set_thresholds(Simulation *simulation);
Status simulation_test(Simulation *simulation, Bundle *record);
Status simulation_hear_speech(Simulation *simulation, Bundle *record);
/* For figures: one step of the field, and the decoder's scores while a word is heard. */
void simulation_record_example(const Simulation *simulation, Bundle *record);
