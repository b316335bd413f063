#include "letters/rbm.h"

#include "base/memory.h"

/* From this batch on, transposing the weights pays, since hidden units that are off then cost
   nothing. */
enum { TRANSPOSE_FROM_BATCH = 3 };

static Layer *own_layer(const Rbm *rbm) { return &rbm->network->layers[rbm->level]; }

static void exchange_labels(const Rbm *rbm, bool to_output) {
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

Rbm *rbm_create(Network *network, int level, bool with_labels, RunKey key) {
  const Layer *layer = &network->layers[level];
  const size_t batch = network->batch;
  Rbm *rbm = aligned_new(Rbm, 1);
  *rbm = (Rbm){network, level, layer->inputs + (with_labels ? layer[1].units : 0), with_labels,
               .noise = noise_from(random_stream(key, DRAW_UNITS, level))};
  rbm->visible_biases = aligned_new(float, layer->rows);
  rbm->visible = g_new0(Active, 2 * batch);
  rbm->visible_room = active_lists(2 * network->batch, layer->rows);
  rbm->hidden = active_lists(2 * network->batch, layer->width);
  rbm->relay = active_lists(network->batch, layer->width);
  rbm->hidden_values = aligned_new(float, 2 * batch * layer->width);
  rbm->changes = aligned_new(float, 2 * batch * layer->width);
  rbm->down = aligned_new(float, batch *ROW_GROUP + (size_t)TRANSPOSE_FROM_BATCH * layer->rows);
  rbm->transposed = aligned_new(float, (size_t)ROW_GROUP * layer->width);
  draw_initial_values(rbm->visible_biases, layer->inputs, &rbm->noise);
  exchange_labels(rbm, false);
  return rbm;
}

void rbm_publish_labels(const Rbm *rbm) { exchange_labels(rbm, true); }

void rbm_destroy(Rbm *rbm) {
  if (!rbm) return;
  rbm_publish_labels(rbm);
  const Layer *layer = own_layer(rbm);
  memset(layer->weights + (size_t)layer->inputs * layer->width, 0,
         (size_t)(layer->rows - layer->inputs) * layer->width * sizeof(float));
  void *arrays[] = {
      rbm->visible_biases, rbm->visible, rbm->visible_room, rbm->hidden,     rbm->relay,
      rbm->hidden_values,  rbm->changes, rbm->down,         rbm->transposed, rbm};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

static void sample_up(Rbm *rbm, const Layer *layer, const Active *in, int count, float *values,
                      Active *out) {
  kernels.sum_rows(values, layer->width, layer->biases, layer->weights, layer->width, in, count);
  for (int b = 0; b < count; b++) out[b].count = 0;
  kernels.sample(values, layer->width, layer->units, 0, out, count, &rbm->noise);
}

/* v: the images, or their samples through the layers below, and then the labels. */
static void present(Rbm *rbm, const Active *images, const int *letters, int count) {
  for (int l = 0; l < rbm->level; l++) {
    sample_up(rbm, &rbm->network->layers[l], images, count, rbm->hidden_values, rbm->relay);
    images = rbm->relay;
  }
  for (int b = 0; b < count; b++) {
    rbm->visible[b] = images[b];
    rbm->visible[count + b] = (Active){rbm->visible_room[count + b].units, 0};
    if (!rbm->with_labels) continue;
    Active *v = &rbm->visible[b];
    v->units = memcpy(rbm->visible_room[b].units, v->units, v->count * sizeof(uint16_t));
    v->units[v->count++] = (uint16_t)(own_layer(rbm)->inputs + letters[b]);
  }
}

/* v' from h, through the same weights. */
static void sample_down(Rbm *rbm, int count) {
  const Layer *layer = own_layer(rbm);
  Active *reconstructions = rbm->visible + count;
  if (count < TRANSPOSE_FROM_BATCH) {
    const int rows = round_up(rbm->visible_units, LANES);
    kernels.dot_rows(rbm->down, rbm->hidden_values, layer->weights, rows, layer->width, count);
    for (size_t b = 0; b < (size_t)count; b++)
      kernels.add_scaled(rbm->down + b * rows, 1, rbm->visible_biases, rows);
    kernels.sample(rbm->down, rows, rbm->visible_units, 0, reconstructions, count, &rbm->noise);
    return;
  }
  for (int first = 0; first < rbm->visible_units; first += ROW_GROUP) {
    kernels.transpose(rbm->transposed, layer->weights + (size_t)first * layer->width, ROW_GROUP,
                      layer->width);
    kernels.sum_rows(rbm->down, ROW_GROUP, rbm->visible_biases + first, rbm->transposed, ROW_GROUP,
                     rbm->hidden, count);
    kernels.sample(rbm->down, ROW_GROUP, MIN(ROW_GROUP, rbm->visible_units - first), first,
                   reconstructions, count, &rbm->noise);
  }
}

void rbm_step(Rbm *rbm, const Active *images, const int *letters, int count, float epsilon) {
  Layer *layer = own_layer(rbm);
  const int half = count * layer->width;
  present(rbm, images, letters, count);
  sample_up(rbm, layer, rbm->visible, count, rbm->hidden_values, rbm->hidden);
  sample_down(rbm, count);
  sample_up(rbm, layer, rbm->visible + count, count, rbm->hidden_values + half,
            rbm->hidden + count);

  const float rate = epsilon / (float)count;
  memset(rbm->changes, 0, 2 * (size_t)half * sizeof(float));
  kernels.add_scaled(rbm->changes, rate, rbm->hidden_values, half);
  kernels.add_scaled(rbm->changes + half, -rate, rbm->hidden_values + half, half);
  kernels.add_to_rows(layer->weights, layer->rows, layer->width, rbm->visible, rbm->changes,
                      2 * count, rbm->network->marks);
  layer_change_biases(layer, rbm->changes, 2 * count);
  for (int b = 0; b < 2 * count; b++) {
    const Active v = rbm->visible[b];
    const float change = b < count ? rate : -rate;
    for (int i = 0; i < v.count; i++) rbm->visible_biases[v.units[i]] += change;
  }
}
