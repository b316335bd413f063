/* A letter network (Klein, Frank, Madec & Grainger): binary pixels, logistic hidden layers, and an
   output unit for each letter.

       z_j = b_j + sum_i x_i w_ij      (1)
       y_j = 1 / (1 + exp(-z_j))       (2, 4)

   x is a layer's input, w its weights, b its biases and y its output. */
#pragma once

#include "kernels/dispatch.h"

enum { MOST_HIDDEN_LAYERS = 3, ROW_GROUP = 64 };

/* Arrays are padded with zero weights to `rows` and `width`. */
typedef struct {
  int inputs, units, rows, width;
  float *weights; /* rows x width; spare rows hold the labels while it is part of the top RBM */
  float *biases;
  float *outputs, *errors; /* batch x width */
} Layer;

typedef struct {
  int depth; /* hidden layers; layers[depth] is the output layer */
  int batch;
  Layer layers[MOST_HIDDEN_LAYERS + 1];
  uint64_t *marks; /* for kernels.add_to_rows */
} Network;

Network *network_create(int pixels, int depth, int hidden_units, int letters, int batch);
void network_destroy(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_destroy)

/* Draws each weight and bias from N(0, 0.1). */
void network_randomise(Network *network, RunKey key);
void draw_initial_values(float *values, int count, Noise *noise);

/* Leaves the outputs of layers 0 to `last` in place. */
void network_forward(Network *network, const Active *images, int count, int last);
/* Adds the sum of `count` rows of changes to a layer's biases. */
void layer_change_biases(Layer *layer, const float *changes, int count);

/* Room for `count` lists of up to `units` active units; g_free it. */
Active *active_lists(int count, int units);
