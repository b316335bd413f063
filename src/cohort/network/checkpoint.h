/* Saves a long run's whitening factor and finished words, by their global numbers, so that any
   count of ranks can carry on from them. */
#pragma once

#include "cohort/network/output_layer.h"
#include "linalg/whitening.h"
#include "model/model.h"

typedef struct {
  const Run *run;
  OutputLayer *layer;
  Whitening *whitening; /* may be NULL */
  bool *finished;       /* for each of this rank's words */
  GArray *unsaved;      /* words */
  bool factor_saved;
  int word_count, restored_words; /* over all ranks */
} Checkpoint;

/* Collective: restores whatever earlier attempts saved. Each rank is sent only its own pieces. */
Checkpoint *checkpoint_open(const Run *run, OutputLayer *layer, Whitening *whitening);
void checkpoint_destroy(Checkpoint *checkpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkpoint, checkpoint_destroy)

/* Notes finished words, which may be none, and saves all that is unsaved if the host says so. */
void checkpoint_add(Checkpoint *checkpoint, const int *words, int count);
