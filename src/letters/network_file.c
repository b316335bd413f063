#include "letters/network_file.h"

#include "letters/alphabet.h"

/* A layer's weights, or its biases, without padding. */
static Block layer_block(const Network *network, int l, bool biases) {
  static const char *const axes[] = {"pixel", "hidden_1", "hidden_2", "hidden_3", "letter"};
  static const char *const names[][2] = {{"weights_1", "biases_1"},
                                         {"weights_2", "biases_2"},
                                         {"weights_3", "biases_3"},
                                         {"output_weights", "output_biases"}};
  const int kind = l == network->depth ? MOST_HIDDEN_LAYERS : MIN(l, MOST_HIDDEN_LAYERS);
  const Layer *layer = &network->layers[l];
  const char *name = names[kind][biases];
  const Extent units = extent_whole(axes[kind + 1], layer->units);
  if (biases) return block_vector(name, units.name, units.length, VALUE_FLOAT, NULL, "biases");
  return block_rows(name, extent_whole(axes[l], layer->inputs), units, NULL, "weights");
}

/* Where row i of the file's weights is; files list the pixels row by row. */
static float *weight_row(const Network *network, int l, int i) {
  const Layer *layer = &network->layers[l];
  return layer->weights + (size_t)(l ? i : transposed_pixel(i, network->side)) * layer->width;
}

void network_save(const Network *network, const char *const *letters, Host *host) {
  Block block = block_vector("letter", "letter", network->layers[network->depth].units, VALUE_TEXT,
                             letters, "letter");
  host->save_model(host, &block);
  for (int l = 0; l <= network->depth; l++) {
    const Layer *layer = &network->layers[l];
    g_autofree float *weights = g_new(float, (size_t)layer->inputs * layer->units);
    for (int i = 0; i < layer->inputs; i++)
      memcpy(weights + (size_t)i * layer->units, weight_row(network, l, i),
             layer->units * sizeof(float));
    for (int biases = 0; biases < 2; biases++) {
      block = layer_block(network, l, biases);
      block.data = biases ? layer->biases : weights;
      host->save_model(host, &block);
    }
  }
}

Status network_load(Dataset *file, const Parameters *parameters, Network **loaded) {
  g_auto(GStrv) letters = alphabet_letters(parameters);
  const int side = parameter_int(parameters, "image_size");
  Network *network = *loaded =
      network_create(side, parameter_int(parameters, "hidden_layers"),
                     parameter_int(parameters, "hidden_units"), (int)g_strv_length(letters), 1);
  for (int l = 0; l <= network->depth; l++) {
    const Layer *layer = &network->layers[l];
    g_autofree float *weights = NULL;
    size_t count = (size_t)layer->inputs * layer->units;
    TRY(dataset_read_all(file, layer_block(network, l, false).name, VALUE_FLOAT, &count, &weights));
    for (int i = 0; i < layer->inputs; i++)
      memcpy(weight_row(network, l, i), weights + (size_t)i * layer->units,
             layer->units * sizeof(float));
    const Block biases = layer_block(network, l, true);
    TRY(dataset_read(file, &biases, layer->biases));
  }
  return PERCEPT_OK;
}
