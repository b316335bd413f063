/* A letter network (Klein, Frank, Madec & Grainger): binary pixels, logistic hidden layers, and an
   output unit for each letter.

       z_j = b_j + sum_i x_i w_ij      (1)
       y_j = 1 / (1 + exp(-z_j))       (2, 4)

   x is a layer's input, w its weights, b its biases and y its output. */
#pragma once

#include "letters/networks/binary_input.h"

enum { MOST_HIDDEN_LAYERS = 3, MOST_HIDDEN_UNITS = 8192, LARGEST_IMAGE = 128, ROW_GROUP = 64 };

/* Arrays are padded with zero weights to `rows` and `width`. */
typedef struct {
  int inputs, units, rows, width;
  float *weights; /* rows x width; spare rows hold the labels while it is part of the top RBM */
  float *biases;
  float *outputs, *errors; /* stretch x width */
} Layer;

typedef struct {
  int side;  /* of an image */
  int depth; /* hidden layers */
  int hidden_units, letters, batch;
} NetworkShape;

typedef struct {
  NetworkShape shape;
  int stretch; /* images that are presented together, which make whole batches */
  Layer layers[MOST_HIDDEN_LAYERS + 1]; /* layers[depth] is the output layer */
  BinaryInput *input;
  float *overlaps;
  /* Its earlier states, for the learning curve. Each test condition scores them anew. */
  GPtrArray *snapshots;   /* as network_pack gives them */
  GArray *snapshot_times; /* int: the presentations so far */
} Network;

/* With zero weights and no snapshots. */
Network *network_create(NetworkShape shape);
void network_destroy(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_destroy)

/* Draws each weight and bias from N(0, 0.1). */
void network_randomise(Network *network, RunKey key);
void draw_initial_values(float *values, int count, Noise *noise);

/* Each layer's weights and then its biases, without padding and with the pixels row by row. */
size_t network_value_count(const Network *network);
float *network_pack(const Network *network);
void network_unpack(Network *network, const float *values);

/* Equation 1 for the first layer, whose outputs then hold z. */
void network_present(Network *network, BitRows images, int count);
/* The same for one image of greys, which run from 0 to UINT8_MAX for a pixel that is on. */
void network_present_greys(Network *network, const uint8_t *greys);
/* The same for a higher layer, from the outputs of the one below. */
void layer_sum(Layer *layer, int count);
/* That without the biases, added to what the outputs hold. */
void layer_add_inputs(Layer *layer, int count);
/* Goes on from the first layer's z, and leaves the outputs of layers 0 to `last` in place. */
void layers_activate(Layer *layers, int count, int last);
/* Adds the sum of `count` rows of changes to a layer's biases. */
void layer_change_biases(Layer *layer, const float *changes, int count);

/* The position of the first of the largest values. */
static inline int largest_of(const float *values, int count) {
  int largest = 0;
  float most = values[0];
  for (int i = 1; i < count; i++) {
    largest = values[i] > most ? i : largest;
    most = values[i] > most ? values[i] : most;
  }
  return largest;
}
