#include "letters/backprop.h"

/* Errors carry the rate from the start, so that each is also its unit's change. */
static void output_errors(Layer *output, const int *letters, int count, float rate) {
  memset(output->errors, 0, (size_t)count * output->width * sizeof(float));
  kernels.add_scaled(output->errors, -rate, output->outputs, count * output->width);
  for (size_t b = 0; b < (size_t)count; b++) {
    float *errors = output->errors + b * output->width;
    errors[letters[b]] += rate;
    memset(errors + output->units, 0, (output->width - output->units) * sizeof(float));
  }
}

void backprop_step(Network *network, const Active *images, const int *letters, int count,
                   float alpha, int lowest) {
  network_forward(network, images, count, network->depth);
  output_errors(&network->layers[network->depth], letters, count, alpha / (float)count);
  for (int l = network->depth; l >= lowest; l--) {
    Layer *layer = &network->layers[l];
    layer_change_biases(layer, layer->errors, count);
    if (l == 0) {
      kernels.add_to_rows(layer->weights, layer->rows, layer->width, images, layer->errors, count,
                          network->marks);
      break;
    }
    Layer *below = layer - 1;
    if (l > lowest) {
      kernels.dot_rows(below->errors, layer->errors, layer->weights, below->width, layer->width,
                       count);
      kernels.times_slope(below->errors, below->outputs, count * below->width);
    }
    kernels.multiply_add(layer->weights, (Strided){below->outputs, 1, below->width}, layer->errors,
                         layer->inputs, layer->width, count);
  }
}
