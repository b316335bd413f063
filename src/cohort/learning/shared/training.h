/* What the training of every decoder has: an output layer, checkpoints, and perhaps a whitening.
   Checkpoints name words by their global numbers, so any count of ranks can carry on from them. */
#pragma once

#include "cohort/network/network.h"
#include "cohort/vector/coarse.h"
#include "linalg/whitening.h"

typedef struct {
  CohortNetwork *network;
  Whitening *whitening; /* or NULL */
  bool lacks_factor;    /* the checkpoint has yet to be given the whitening's */
  bool *restored;       /* for each of this rank's words */
  GArray *unsaved;      /* words */
  int sets;             /* of tokens that the softmax has learnt; 0 for the other decoders */
} Training;

/* Collective. Gives the network its layer, with whatever earlier attempts saved, and whitens by the
   sample unless that is NULL. With the network's topology, the ranks find the factor together and
   save it. With one of its own, each rank finds it alone. */
Status training_begin(Training *training, CohortNetwork *network, const StateSource *sample,
                      Topology *topology);
void training_clear(Training *training);

/* Whitens states in place, and rounds them into zeroed Coarse rows. */
void whiten_and_round(const Whitening *whitening, float *states, int count, Coarse *rows);

/* Collective. Each rank is sent only the pieces that have its own words. */
void checkpoint_restore(Training *training);
/* Saves what is unsaved. */
void checkpoint_save(Training *training);
/* Notes finished words, which may be none, and saves if the host says so. */
void checkpoint_add(Training *training, const int *words, int count);
