#include "letters/network.h"

#include "base/memory.h"
#include "letters/draws.h"

static const float INITIAL_DEVIATION = 0.1F;
enum { USUAL_STRETCH = 64 };

static Layer layer_create(int inputs, int spare_rows, int units, int batch) {
  Layer layer = {inputs, units, .rows = round_up(inputs + spare_rows, ROW_GROUP),
                 .width = round_up(units, LANES)};
  layer.weights = aligned_new(float, (size_t)layer.rows *layer.width);
  layer.biases = aligned_new(float, layer.width);
  layer.outputs = aligned_new(float, (size_t)batch *layer.width);
  layer.errors = aligned_new(float, (size_t)batch *layer.width);
  return layer;
}

Network *network_create(int side, int depth, int hidden_units, int letters, int batch) {
  const int pixels = side * side;
  Network *network = g_new0(Network, 1);
  network->side = side;
  network->depth = depth, network->batch = batch;
  network->stretch = batch * MAX(1, USUAL_STRETCH / batch);
  for (int l = 0; l <= depth; l++)
    network->layers[l] = layer_create(l ? hidden_units : pixels, l == depth - 1 ? letters : 0,
                                      l < depth ? hidden_units : letters, network->stretch);
  network->input = binary_input_create(network->stretch, pixels, true);
  network->overlaps = aligned_new(float, USUAL_STRETCH *MOST_SPANNED);
  return network;
}

void network_destroy(Network *network) {
  if (!network) return;
  for (Layer *layer = network->layers; layer <= network->layers + network->depth; layer++) {
    g_free(layer->weights);
    g_free(layer->biases);
    g_free(layer->outputs);
    g_free(layer->errors);
  }
  binary_input_destroy(network->input);
  g_free(network->overlaps);
  g_free(network);
}

void draw_initial_values(float *values, int count, Noise *noise) {
  kernels.add_gaussian(values, count, INITIAL_DEVIATION, noise);
}

void network_randomise(Network *network, RunKey key) {
  for (int l = 0; l <= network->depth; l++) {
    const Layer *layer = &network->layers[l];
    Noise noise = noise_from(random_stream(key, DRAW_WEIGHTS, l));
    for (size_t i = 0; i < (size_t)layer->inputs; i++)
      draw_initial_values(layer->weights + i * layer->width, layer->units, &noise);
    draw_initial_values(layer->biases, layer->units, &noise);
  }
}

void network_present(Network *network, BitRows images, int count) {
  const Layer *first = network->layers;
  binary_input_set(network->input, images, count);
  binary_input_sum(network->input, first->biases, first->weights, first->width, first->outputs);
}

void layers_activate(Layer *layers, int count, int last) {
  kernels.logistic(layers->outputs, count * layers->width);
  for (Layer *layer = layers + 1, *below = layers; layer <= layers + last; below = layer++) {
    for (size_t b = 0; b < (size_t)count; b++)
      memcpy(layer->outputs + b * layer->width, layer->biases, layer->width * sizeof(float));
    kernels.multiply_add(layer->outputs, (Strided){below->outputs, below->width, 1}, layer->weights,
                         count, layer->width, below->width);
    kernels.logistic(layer->outputs, count * layer->width);
  }
}

void layer_change_biases(Layer *layer, const float *changes, int count) {
  static const float always_on = 1;
  kernels.multiply_add(layer->biases, (Strided){&always_on, 0, 0}, changes, 1, layer->width, count);
}
