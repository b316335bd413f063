/* Checkpoints of the graded decoder: every word's weights after so many sets, by their global
   numbers, so that any count of ranks can carry on from them. */
#pragma once

#include "cohort/network/output_layer.h"
#include "model/model.h"

/* How far a training has come. */
typedef struct {
  int64_t sets;
  int unsettled; /* states */
} Milestone;

/* Each rank saves its own words. */
void snapshot_save(const Run *run, const OutputLayer *layer, Milestone reached);
/* Collective: restores the last snapshot that has all the words, if there is one. */
Milestone snapshot_restore(const Run *run, OutputLayer *layer, int words);
