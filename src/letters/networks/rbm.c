#include "letters/networks/rbm.h"

#include "base/memory.h"
#include "letters/stimuli/draws.h"

/* From this batch on, transposing the weights pays, since hidden units that are off then cost
   nothing. */
enum { TRANSPOSE_FROM_BATCH = 3, IMAGES_IN_CACHE = 8 };

static Layer *own_layer(const Rbm *rbm) { return &rbm->network->layers[rbm->layer_index]; }

/* A label's weights are a spare row of the hidden layer, and a column of the output layer. This
   copies them, with the label's bias, one way or the other. */
static void copy_labels(const Rbm *rbm, bool to_output) {
  const Layer *layer = own_layer(rbm), *output = layer + 1;
  for (size_t k = 0; rbm->with_labels && k < (size_t)output->units; k++) {
    for (size_t j = 0; j <= (size_t)layer->units; j++) {
      const bool bias = j == (size_t)layer->units;
      float *label = bias ? &rbm->visible_biases[layer->inputs + k]
                          : &layer->weights[(layer->inputs + k) * layer->width + j];
      float *unit = bias ? &output->biases[k] : &output->weights[j * output->width + k];
      *(to_output ? unit : label) = *(to_output ? label : unit);
    }
  }
}

Rbm *rbm_create(Network *network, int layer_index, bool with_labels, RunKey key) {
  const Layer *layer = &network->layers[layer_index];
  const size_t batch = network->shape.batch;
  Rbm *rbm = aligned_new(Rbm, 1);
  *rbm = (Rbm){.network = network,
               .layer_index = layer_index,
               .visible_units = layer->inputs + (with_labels ? layer[1].units : 0),
               .with_labels = with_labels,
               .noise = noise_from(random_stream(key, DRAW_UNITS, layer_index))};
  rbm->visible_biases = aligned_new(float, layer->rows);
  rbm->visible = bit_rows_create(2 * network->shape.batch, layer->rows);
  rbm->hidden = bit_rows_create(2 * network->shape.batch, layer->units);
  rbm->visible_input = binary_input_create(2 * network->shape.batch, layer->rows, layer_index == 0);
  rbm->hidden_input = binary_input_create(network->shape.batch, layer->units, false);
  rbm->hidden_values = aligned_new(float, 2 * batch * layer->width);
  rbm->changes = aligned_new(float, 2 * batch * layer->width);
  rbm->down = aligned_new(float, (size_t)IMAGES_IN_CACHE *ROW_GROUP +
                                     (size_t)TRANSPOSE_FROM_BATCH * layer->rows);
  rbm->transposed = aligned_new(float, (size_t)ROW_GROUP * layer->width);
  draw_initial_values(rbm->visible_biases, layer->inputs, &rbm->noise);
  copy_labels(rbm, false);
  return rbm;
}

void rbm_publish_labels(const Rbm *rbm) { copy_labels(rbm, true); }

void rbm_finish(const Rbm *rbm) {
  rbm_publish_labels(rbm);
  const Layer *layer = own_layer(rbm);
  memset(layer->weights + (size_t)layer->inputs * layer->width, 0,
         (size_t)(layer->rows - layer->inputs) * layer->width * sizeof(float));
}

void rbm_destroy(Rbm *rbm) {
  if (!rbm) return;
  binary_input_destroy(rbm->visible_input);
  binary_input_destroy(rbm->hidden_input);
  void *arrays[] = {rbm->visible_biases, rbm->visible.bits, rbm->hidden.bits, rbm->hidden_values,
                    rbm->changes,        rbm->down,         rbm->transposed,  rbm};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

/* Samples a layer's units for `count` images, which go into `hidden` from image `first` on. */
static void sample_up(Rbm *rbm, const Layer *layer, BinaryInput *input, BitRows in, int count,
                      size_t first) {
  float *values = rbm->hidden_values + first * layer->width;
  binary_input_set(input, in, count);
  binary_input_sum(input, layer->biases, layer->weights, layer->width, values);
  kernels.sample(values, layer->width, layer->units, bit_rows_from(rbm->hidden, first).bits,
                 rbm->hidden.words, count, &rbm->noise);
}

/* v: the images, or their samples through the layers below, and then the labels. */
static void present(Rbm *rbm, BitRows images, const int *letters, int count) {
  for (int l = 0; l < rbm->layer_index; l++) {
    sample_up(rbm, &rbm->network->layers[l], l ? rbm->hidden_input : rbm->network->input, images,
              count, 0);
    images = rbm->hidden;
  }
  memset(rbm->visible.bits, 0, 2 * (size_t)count * rbm->visible.words * sizeof(uint32_t));
  for (int b = 0; b < count; b++) {
    uint32_t *v = memcpy(bit_rows_from(rbm->visible, b).bits, bit_rows_from(images, b).bits,
                         images.words * sizeof *v);
    if (rbm->with_labels) bit_flip(v, own_layer(rbm)->inputs + letters[b]);
  }
}

/* v' from h, through the same weights. */
static void sample_down(Rbm *rbm, int count) {
  const Layer *layer = own_layer(rbm);
  const BitRows out = bit_rows_from(rbm->visible, count);
  if (count < TRANSPOSE_FROM_BATCH) {
    const int rows = round_up(rbm->visible_units, LANES);
    kernels.dot_rows(rbm->down, rbm->hidden_values, layer->weights, rows, layer->width, count);
    for (size_t b = 0; b < (size_t)count; b++)
      kernels.add_scaled(rbm->down + b * rows, 1, rbm->visible_biases, rows);
    kernels.sample(rbm->down, rows, rbm->visible_units, out.bits, out.words, count, &rbm->noise);
    return;
  }
  binary_input_set(rbm->hidden_input, rbm->hidden, count);
  for (int first = 0; first < rbm->visible_units; first += ROW_GROUP) {
    kernels.transpose(rbm->transposed, layer->weights + (size_t)first * layer->width, ROW_GROUP,
                      layer->width);
    for (int b = 0; b < count; b += IMAGES_IN_CACHE) {
      const int images = MIN(IMAGES_IN_CACHE, count - b);
      row_kernels()->sum_rows(rbm->down, rbm->visible_biases + first, rbm->transposed, ROW_GROUP,
                              rbm->hidden_input->lists + b, images);
      kernels.sample(rbm->down, ROW_GROUP, MIN(ROW_GROUP, rbm->visible_units - first),
                     bit_rows_from(out, b).bits + first / SEGMENT, out.words, images, &rbm->noise);
    }
  }
}

void rbm_step(Rbm *rbm, BitRows images, const int *letters, int count, float epsilon) {
  Layer *layer = own_layer(rbm);
  present(rbm, images, letters, count);
  sample_up(rbm, layer, rbm->visible_input, rbm->visible, count, 0);
  sample_down(rbm, count);
  sample_up(rbm, layer, rbm->visible_input, bit_rows_from(rbm->visible, count), count, count);

  const float rate = epsilon / (float)count;
  const int half = count * layer->width;
  memset(rbm->changes, 0, 2 * (size_t)half * sizeof(float));
  kernels.add_scaled(rbm->changes, rate, rbm->hidden_values, half);
  kernels.add_scaled(rbm->changes + half, -rate, rbm->hidden_values + half, half);
  binary_input_set(rbm->visible_input, rbm->visible, 2 * count);
  binary_input_add(rbm->visible_input, rbm->changes, layer->width, layer->weights);
  layer_change_biases(layer, rbm->changes, 2 * count);
  row_kernels()->add_contrast(rbm->visible_biases, rate, rbm->visible.bits, rbm->visible.words,
                              count);
}
