#include "letters/network.h"

#include "base/memory.h"

static const float INITIAL_DEVIATION = 0.1F;

static Layer layer_create(int inputs, int spare_rows, int units, int batch) {
  Layer layer = {inputs, units, .rows = round_up(inputs + spare_rows, ROW_GROUP),
                 .width = round_up(units, LANES)};
  layer.weights = aligned_new(float, (size_t)layer.rows *layer.width);
  layer.biases = aligned_new(float, layer.width);
  layer.outputs = aligned_new(float, (size_t)batch *layer.width);
  layer.errors = aligned_new(float, (size_t)batch *layer.width);
  return layer;
}

Network *network_create(int pixels, int depth, int hidden_units, int letters, int batch) {
  Network *network = g_new0(Network, 1);
  network->depth = depth, network->batch = batch;
  for (int l = 0; l <= depth; l++)
    network->layers[l] = layer_create(l ? hidden_units : pixels, l == depth - 1 ? letters : 0,
                                      l < depth ? hidden_units : letters, batch);
  network->marks = g_new0(uint64_t, round_up(MAX(pixels, hidden_units) + letters, ROW_GROUP));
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
  g_free(network->marks);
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

void network_forward(Network *network, const Active *images, int count, int last) {
  for (Layer *layer = network->layers; layer <= network->layers + last; layer++) {
    const size_t width = layer->width;
    if (layer == network->layers) {
      kernels.sum_rows(layer->outputs, layer->width, layer->biases, layer->weights, layer->width,
                       images, count);
    } else {
      const Layer *below = layer - 1;
      for (int b = 0; b < count; b++)
        memcpy(layer->outputs + b * width, layer->biases, width * sizeof(float));
      kernels.multiply_add(layer->outputs, (Strided){below->outputs, below->width, 1},
                           layer->weights, count, layer->width, below->width);
    }
    kernels.logistic(layer->outputs, count * layer->width);
  }
}

void layer_change_biases(Layer *layer, const float *changes, int count) {
  static const float always_on = 1;
  kernels.multiply_add(layer->biases, (Strided){&always_on, 0, 0}, changes, 1, layer->width, count);
}

Active *active_lists(int count, int units) {
  const size_t room = units + LANES;
  Active *lists = g_malloc0(count * (sizeof(Active) + room * sizeof(uint16_t)));
  for (int i = 0; i < count; i++) lists[i].units = (uint16_t *)(lists + count) + i * room;
  return lists;
}
