#include "letters/networks/network.h"

#include "base/memory.h"
#include "letters/stimuli/draws.h"

static const float INITIAL_DEVIATION = 0.1F;
enum { USUAL_STRETCH = 64 };

static Layer layer_create(int inputs, int spare_rows, int units, int batch) {
  Layer layer = {.inputs = inputs,
                 .units = units,
                 .rows = round_up(inputs + spare_rows, ROW_GROUP),
                 .width = round_up(units, LANES)};
  layer.weights = aligned_new(float, (size_t)layer.rows *layer.width);
  layer.biases = aligned_new(float, layer.width);
  layer.outputs = aligned_new(float, (size_t)batch *layer.width);
  layer.errors = aligned_new(float, (size_t)batch *layer.width);
  return layer;
}

Network *network_create(NetworkShape shape) {
  const int pixels = shape.side * shape.side, depth = shape.depth, hidden = shape.hidden_units;
  Network *network = g_new0(Network, 1);
  network->shape = shape;
  network->stretch = shape.batch * MAX(1, USUAL_STRETCH / shape.batch);
  for (int l = 0; l <= depth; l++)
    network->layers[l] = layer_create(l ? hidden : pixels, l == depth - 1 ? shape.letters : 0,
                                      l < depth ? hidden : shape.letters, network->stretch);
  network->input = binary_input_create(network->stretch, pixels, true);
  network->overlaps = aligned_new(float, USUAL_STRETCH *MOST_SPANNED);
  network->snapshots = g_ptr_array_new_with_free_func(g_free);
  network->snapshot_times = g_array_new(FALSE, FALSE, sizeof(int));
  return network;
}

void network_destroy(Network *network) {
  if (!network) return;
  for (Layer *layer = network->layers; layer <= network->layers + network->shape.depth; layer++) {
    g_free(layer->weights);
    g_free(layer->biases);
    g_free(layer->outputs);
    g_free(layer->errors);
  }
  binary_input_destroy(network->input);
  g_free(network->overlaps);
  g_ptr_array_unref(network->snapshots);
  g_array_unref(network->snapshot_times);
  g_free(network);
}

void draw_initial_values(float *values, int count, Noise *noise) {
  kernels.add_gaussian(values, count, INITIAL_DEVIATION, noise);
}

void network_randomise(Network *network, RunKey key) {
  for (int l = 0; l <= network->shape.depth; l++) {
    const Layer *layer = &network->layers[l];
    Noise noise = noise_from(random_stream(key, DRAW_WEIGHTS, l));
    for (size_t i = 0; i < (size_t)layer->inputs; i++)
      draw_initial_values(layer->weights + i * layer->width, layer->units, &noise);
    draw_initial_values(layer->biases, layer->units, &noise);
  }
}

size_t network_value_count(const Network *network) {
  size_t count = 0;
  for (int l = 0; l <= network->shape.depth; l++)
    count += (size_t)(network->layers[l].inputs + 1) * network->layers[l].units;
  return count;
}

/* Where row i of a packed layer is; the row after its weights is its biases. */
static float *packed_row(const Network *network, int l, int i) {
  const Layer *layer = &network->layers[l];
  if (i == layer->inputs) return layer->biases;
  return layer->weights + (size_t)(l ? i : transposed_pixel(i, network->shape.side)) * layer->width;
}

float *network_pack(const Network *network) {
  float *values = g_new(float, network_value_count(network)), *next = values;
  for (int l = 0; l <= network->shape.depth; l++) {
    const Layer *layer = &network->layers[l];
    for (int i = 0; i <= layer->inputs; i++, next += layer->units)
      memcpy(next, packed_row(network, l, i), layer->units * sizeof(float));
  }
  return values;
}

void network_unpack(Network *network, const float *values) {
  for (int l = 0; l <= network->shape.depth; l++) {
    const Layer *layer = &network->layers[l];
    for (int i = 0; i <= layer->inputs; i++, values += layer->units)
      memcpy(packed_row(network, l, i), values, layer->units * sizeof(float));
  }
}

void network_present(Network *network, BitRows images, int count) {
  const Layer *first = network->layers;
  binary_input_set(network->input, images, count);
  binary_input_sum(network->input, first->biases, first->weights, first->width, first->outputs);
}

void network_present_greys(Network *network, const uint8_t *greys) {
  const Layer *first = network->layers;
  memcpy(first->outputs, first->biases, first->width * sizeof(float));
  for (size_t p = 0; p < (size_t)first->inputs; p++)
    kernels.add_scaled(first->outputs, (float)greys[p] / UINT8_MAX,
                       first->weights + p * first->width, first->width);
}

void layer_add_inputs(Layer *layer, int count) {
  const Layer *below = layer - 1;
  kernels.multiply_add(layer->outputs, (Strided){below->outputs, below->width, 1}, layer->weights,
                       count, layer->width, below->width);
}

void layer_sum(Layer *layer, int count) {
  for (size_t b = 0; b < (size_t)count; b++)
    memcpy(layer->outputs + b * layer->width, layer->biases, layer->width * sizeof(float));
  layer_add_inputs(layer, count);
}

void layers_activate(Layer *layers, int count, int last) {
  for (int l = 0; l <= last; l++) {
    if (l > 0) layer_sum(&layers[l], count);
    kernels.logistic(layers[l].outputs, count * layers[l].width);
  }
}

void layer_change_biases(Layer *layer, const float *changes, int count) {
  static const float always_on = 1;
  kernels.multiply_add(layer->biases, (Strided){&always_on, 0, 0}, changes, 1, layer->width, count);
}
