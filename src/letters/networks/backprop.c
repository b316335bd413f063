#include "letters/networks/backprop.h"

#include "base/memory.h"

/* Errors carry the rate from the start, so that each is also its unit's change. */
static void output_errors(Layer *output, const int *letters, int count, float rate) {
  for (size_t b = 0; b < (size_t)count; b++) {
    float *restrict errors = output->errors + b * output->width;
    const float *restrict y = output->outputs + b * output->width;
    for (int k = 0; k < output->units; k++) errors[k] = -rate * y[k];
    errors[letters[b]] += rate;
  }
}

/* From the first layer's sums to its errors, changing the layers above it on the way. */
static void learn_batch(Layer *layers, int depth, const int *letters, int count, float alpha,
                        int lowest) {
  layers_activate(layers, count, depth);
  output_errors(&layers[depth], letters, count, alpha / (float)count);
  for (int l = depth; l >= MAX(lowest, 1); l--) {
    Layer *layer = &layers[l], *below = layer - 1;
    if (l > lowest) {
      kernels.dot_rows(below->errors, layer->errors, layer->weights, below->width, layer->width,
                       count);
      kernels.times_slope(below->errors, below->outputs, count * below->width);
    }
    layer_change_biases(layer, layer->errors, count);
    kernels.multiply_add(layer->weights, (Strided){below->outputs, 1, below->width}, layer->errors,
                         layer->inputs, layer->width, count);
  }
}

/* The first layer's weights change only after all the batches. Each image still meets the weights
   that the earlier batches would have left: their changes reach it through the pixels that it
   shares with their images, and the bias. */
void backprop_learn(Network *network, BitRows images, const int *letters, int count, float alpha,
                    int lowest) {
  Layer *first = network->layers, layers[MOST_HIDDEN_LAYERS + 1];
  memcpy(layers, network->layers, sizeof layers);
  network_present(network, images, count);
  if (lowest == 0 && count > network->shape.batch) {
    binary_input_overlaps(network->input, network->shape.batch, network->overlaps);
    memset(first->errors, 0, (size_t)network->stretch * first->width * sizeof(float));
  }
  for (size_t at = 0; at < (size_t)count; at += network->shape.batch) {
    const int batch = MIN(network->shape.batch, count - (int)at);
    layers[0].outputs = first->outputs + at * first->width;
    layers[0].errors = first->errors + at * first->width;
    if (lowest == 0 && at > 0) /* a single row is quicker in fours, and later errors are still 0 */
      kernels.multiply_add(layers[0].outputs,
                           (Strided){network->overlaps + at * MOST_SPANNED, MOST_SPANNED, 1},
                           first->errors, batch, first->width,
                           network->shape.batch == 1 ? round_up((int)at, 4) : (int)at);
    learn_batch(layers, network->shape.depth, letters + at, batch, alpha, lowest);
  }
  if (lowest > 0) return;
  layer_change_biases(first, first->errors, count);
  binary_input_add(network->input, first->errors, first->width, first->weights);
}
