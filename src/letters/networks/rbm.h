/* A hidden layer trained as a restricted Boltzmann machine. Units are binary and stochastic. From
   the visible data v it samples h, reconstructs v' from h, samples h' from v', and learns

       dw_ij = epsilon (v_i h_j - v'_i h'_j)      (3)

   with the biases as weights from a unit that is always on. A batch makes the mean of its images'
   changes. The layers below are fixed, and pass up samples. */
#pragma once

#include "letters/networks/network.h"

typedef struct {
  Network *network;
  int layer_index, visible_units;
  bool with_labels;
  Noise noise;
  float *visible_biases;
  /* Each has the batch's data, then its reconstructions. */
  BitRows visible, hidden;
  float *hidden_values, *changes;
  BinaryInput *visible_input, *hidden_input;
  float *down, *transposed; /* scratch */
} Rbm;

/* With labels, the output layer's weights join the machine as a visible unit for each letter. */
Rbm *rbm_create(Network *network, int layer_index, bool with_labels, RunKey key);
void rbm_step(Rbm *rbm, BitRows images, const int *letters, int count, float epsilon);
/* Makes the labels' weights and biases those of the output layer. */
void rbm_publish_labels(const Rbm *rbm);
/* Does that for the last time, and takes the labels' rows out of the hidden layer. */
void rbm_finish(const Rbm *rbm);
void rbm_destroy(Rbm *rbm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rbm, rbm_destroy)
