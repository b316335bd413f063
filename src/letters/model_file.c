/* A network in a model file: each layer's weights and biases, and any snapshots. */
#include "letters/letters.h"
#include "letters/stimuli/alphabet.h"

static int part_count(const Network *network) { return 2 * (network->shape.depth + 1); }

/* The parts of a packed network are each layer's weights and then its biases. */
static Block part_block(const Network *network, int part) {
  static const char *const axes[] = {"pixel", "hidden_1", "hidden_2", "hidden_3", "letter"};
  static const char *const names[][2] = {{"weights_1", "biases_1"},
                                         {"weights_2", "biases_2"},
                                         {"weights_3", "biases_3"},
                                         {"output_weights", "output_biases"}};
  const int l = MIN(part / 2, MOST_HIDDEN_LAYERS), biases = part % 2;
  const int kind = l == network->shape.depth ? MOST_HIDDEN_LAYERS : l;
  const Layer *layer = &network->layers[l];
  const char *name = names[kind][biases];
  const Extent units = extent_whole(axes[kind + 1], layer->units);
  if (biases) return block_vector(name, units.name, units.length, VALUE_FLOAT, NULL, "biases");
  return block_rows(name, extent_whole(axes[l], layer->inputs), units, NULL, "weights");
}

static Block snapshot_block(const Network *network, size_t snapshot, size_t count) {
  return block_rows("snapshots", (Extent){"snapshot", count, snapshot, 1},
                    extent_whole("network_value", network_value_count(network)), NULL,
                    "each layer's weights and then its biases, during training");
}

Status letters_save(const Run *run, const void *trained) {
  const Network *network = trained;
  Host *host = run->host;
  g_auto(GStrv) letters = alphabet_labels(run->parameters);
  Block block =
      block_vector("letter", "letter", g_strv_length(letters), VALUE_TEXT, letters, "letter");
  host->save_model(host, &block);
  g_autofree float *values = network_pack(network);
  const float *next = values;
  for (int part = 0; part < part_count(network); part++) {
    block = part_block(network, part);
    block.data = next;
    host->save_model(host, &block);
    next += block_count(&block);
  }
  const size_t count = network->snapshots->len;
  if (!count) return PERCEPT_OK;
  block = block_vector("snapshot_presentations", "snapshot", count, VALUE_INT,
                       network->snapshot_times->data, "training images so far");
  host->save_model(host, &block);
  for (size_t s = 0; s < count; s++) {
    block = snapshot_block(network, s, count);
    block.data = network->snapshots->pdata[s];
    host->save_model(host, &block);
  }
  return PERCEPT_OK;
}

static Status load_snapshots(Network *network, Dataset *file) {
  size_t count = 0;
  g_autofree int *times = NULL;
  TRY(dataset_read_all(file, "snapshot_presentations", VALUE_INT, &count, &times));
  g_array_append_vals(network->snapshot_times, times, count);
  for (size_t s = 0; s < count; s++) {
    const Block block = snapshot_block(network, s, count);
    g_ptr_array_add(network->snapshots, g_new0(float, block_count(&block)));
    TRY(dataset_read(file, &block, network->snapshots->pdata[s]));
  }
  return PERCEPT_OK;
}

static Status load_weights(Network *network, Dataset *file) {
  g_autofree float *values = g_new0(float, network_value_count(network));
  float *next = values;
  for (int part = 0; part < part_count(network); part++) {
    const Block block = part_block(network, part);
    size_t count = block_count(&block);
    g_autofree float *stored = NULL;
    TRY(dataset_read_all(file, block.name, VALUE_FLOAT, &count, &stored));
    memcpy(next, stored, count * sizeof(float));
    next += count;
  }
  network_unpack(network, values);
  return dataset_has(file, "snapshots") ? load_snapshots(network, file) : PERCEPT_OK;
}

Status letters_load(const Run *run, Dataset *file, void **network) {
  *network = network_create(network_shape(run->parameters));
  const bool first = comm_rank(run->comm) == 0;
  return comm_agree(run->comm, first ? load_weights(*network, file) : PERCEPT_OK);
}
