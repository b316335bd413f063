#include "cohort/ear/arrays.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/ear/network.h"
#include "kernels/kernels.h"

typedef struct {
  const char *name;
  ValueType type;
  const char *dimensions[4];
  const char *help;
} Variable;

static const Variable VARIABLES[] = {
    {"ear_phone", VALUE_TEXT, {"ear_phone"}, "the ear's phones, and last silence"},
    {"ear_log_prior", VALUE_FLOAT, {"ear_phone"}, "log of its share of the frames of training"},
    {"ear_talker", VALUE_TEXT, {"ear_talker"}, "a talker of the ear's recordings"},
    {"ear_fingerprint",
     VALUE_BYTE,
     {"ear_recording", "ear_fingerprint_byte"},
     "by which each of those recordings is known again"},
    {"ear_stretch_phone",
     VALUE_INT,
     {"ear_stretch"},
     "index of the phone of a stretch of the bank"},
    {"ear_stretch_before", VALUE_INT, {"ear_stretch"}, "that of the phone before it"},
    {"ear_stretch_after", VALUE_INT, {"ear_stretch"}, "that of the phone after it"},
    {"ear_stretch_frames", VALUE_INT, {"ear_stretch"}, "its length"},
    {"ear_bank",
     VALUE_BYTE,
     {"ear_bank_frame", "ear_phone"},
     "the stretches end to end: probabilities are in proportion to exp(-ear_bank / 4)"},
    {"ear_input_weights", VALUE_FLOAT, {"ear_input", "ear_unit"}, "of the ear's first layer"},
    {"ear_input_bias", VALUE_FLOAT, {"ear_unit"}, "of the ear's first layer"},
    {"ear_hidden_weights",
     VALUE_FLOAT,
     {"ear_layer", "ear_tap", "ear_from_unit", "ear_unit"},
     "of the ear's residual layers; the last tap is the present"},
    {"ear_hidden_bias", VALUE_FLOAT, {"ear_layer", "ear_unit"}, "of the ear's residual layers"},
    {"ear_output_weights",
     VALUE_FLOAT,
     {"ear_unit", "ear_state"},
     "of the ear's last layer: three states for each phone, and one for silence"},
    {"ear_output_bias", VALUE_FLOAT, {"ear_state"}, "of the ear's last layer"}};
enum { FIRST_OF_NETWORK = 9 };

static size_t count_of(const Bundle *arrays, const char *name, ValueType type) {
  return bundle_count_values(arrays, name, type);
}

/* What the arrays' own lengths and the program's constants imply. */
static Extent extent_of(const Bundle *arrays, const char *dimension) {
  const size_t columns = count_of(arrays, "ear_phone", VALUE_TEXT);
  const size_t units = count_of(arrays, "ear_input_bias", VALUE_FLOAT);
  const Extent extents[] = {
      {"ear_phone", columns},
      {"ear_talker", count_of(arrays, "ear_talker", VALUE_TEXT)},
      {"ear_recording", count_of(arrays, "ear_fingerprint", VALUE_BYTE) / sizeof(Fingerprint)},
      {"ear_fingerprint_byte", sizeof(Fingerprint)},
      {"ear_stretch", count_of(arrays, "ear_stretch_phone", VALUE_INT)},
      {"ear_bank_frame", count_of(arrays, "ear_bank", VALUE_BYTE) / MAX(columns, 1)},
      {"ear_input", INPUTS},
      {"ear_unit", units},
      {"ear_from_unit", units},
      {"ear_layer", HIDDEN_LAYERS},
      {"ear_tap", TAPS},
      {"ear_state", silent_state((int)columns - 1) + 1}};
  size_t e = 0;
  while (e + 1 < G_N_ELEMENTS(extents) && !g_str_equal(extents[e].name, dimension)) e++;
  return extent_whole(dimension, extents[e].length);
}

static Block block_of(const Bundle *arrays, const Variable *variable) {
  Block block = {.name = variable->name, .help = variable->help, .type = variable->type};
  for (int d = 0; d < 4 && variable->dimensions[d]; d++)
    block.extents[block.dimensions++] = extent_of(arrays, variable->dimensions[d]);
  return block;
}

void ear_save(const Ear *ear, Host *host) {
  const size_t count = ear->network ? G_N_ELEMENTS(VARIABLES) : FIRST_OF_NETWORK;
  for (const Variable *variable = VARIABLES; variable < VARIABLES + count; variable++) {
    Block block = block_of(ear->arrays, variable);
    g_autofree const char **texts =
        block.type == VALUE_TEXT ? bundle_texts(ear->arrays, block.name, NULL) : NULL;
    block.data = texts ? texts : bundle_get(ear->arrays, block.name, NULL);
    host->save_model(host, &block);
  }
}

/* A model that is loaded has been put back in order, but one that `ear` names has not. */
static Status check_order(Dataset *file, const char *dimension) {
  g_autofree char *numbering = g_strconcat(dimension, "_number", NULL);
  g_autofree int *numbers = NULL;
  size_t count = 0;
  if (dataset_has(file, numbering))
    TRY(dataset_read_all(file, numbering, VALUE_INT, &count, &numbers));
  for (size_t i = 0; i < count; i++)
    REQUIRE(numbers[i] == (int)i, "the ear has been edited: '%s' was sorted or selected",
            dimension);
  return PERCEPT_OK;
}

static Status check_shape(Dataset *file, const Bundle *arrays, const Variable *variable) {
  const Block proper = block_of(arrays, variable);
  Block stored;
  TRY(dataset_describe(file, variable->name, &stored));
  bool same = stored.dimensions == proper.dimensions;
  for (int d = 0; same && d < proper.dimensions; d++) {
    same = g_str_equal(stored.extents[d].name, proper.extents[d].name) &&
           stored.extents[d].length == proper.extents[d].length && proper.extents[d].length > 0;
    TRY(check_order(file, proper.extents[d].name));
  }
  REQUIRE(same, "the ear has been edited: '%s' has another shape", variable->name);
  const float *values = bundle_get(arrays, variable->name, NULL);
  for (size_t i = 0; variable->type == VALUE_FLOAT && i < block_count(&proper); i++)
    REQUIRE(isfinite(values[i]), "the ear has been edited: '%s' has missing values",
            variable->name);
  return PERCEPT_OK;
}

static bool all_within(const Bundle *arrays, const char *name, int least, int most) {
  const int *values = bundle_get(arrays, name, NULL);
  for (size_t i = 0; i < count_of(arrays, name, VALUE_INT); i++)
    if (values[i] < least || values[i] > most) return false;
  return true;
}

static bool is_consistent(const Bundle *arrays) {
  const size_t columns = extent_of(arrays, "ear_phone").length;
  const int *lengths = bundle_get(arrays, "ear_stretch_frames", NULL), last = (int)columns - 1;
  size_t frames = 0;
  for (size_t i = 0; i < extent_of(arrays, "ear_stretch").length; i++) frames += lengths[i];
  return columns >= 2 && columns <= MOST_PHONES + 1 &&
         frames == extent_of(arrays, "ear_bank_frame").length &&
         extent_of(arrays, "ear_unit").length % LANES == 0 &&
         all_within(arrays, "ear_stretch_frames", 1, INT_MAX) &&
         all_within(arrays, "ear_stretch_phone", 0, last) &&
         all_within(arrays, "ear_stretch_before", 0, last) &&
         all_within(arrays, "ear_stretch_after", 0, last);
}

Status ear_arrays_read(Dataset *file, Bundle *arrays) {
  const bool has_network = dataset_has(file, VARIABLES[FIRST_OF_NETWORK].name);
  const Variable *end = VARIABLES + (has_network ? G_N_ELEMENTS(VARIABLES) : FIRST_OF_NETWORK);
  for (const Variable *variable = VARIABLES; variable < end; variable++) {
    g_autofree void *data = NULL;
    size_t count = 0;
    TRY(dataset_read_all(file, variable->name, variable->type, &count, &data));
    bundle_add_values(arrays, variable->name, variable->type, data, count);
  }
  for (const Variable *variable = VARIABLES; variable < end; variable++)
    TRY(check_shape(file, arrays, variable));
  REQUIRE(is_consistent(arrays), "the ear has been edited: its variables no longer agree");
  return PERCEPT_OK;
}

/* Some rows of the parameters, and the array that holds them without their padding. */
typedef struct {
  const char *name;
  float *values;
  size_t rows, columns, stride, first;
} Slab;

static Slab slab_of(const EarNetwork *network, int l, bool bias) {
  const Layer *layer = &network->layers[l];
  const int kind = l == 0 ? 0 : 1 + (l == OUTPUT_LAYER);
  Slab slab = {.name = VARIABLES[FIRST_OF_NETWORK + 2 * kind + bias].name,
               .values = network->parameters + (bias ? layer->bias : layer->weights),
               .rows = bias ? 1 : layer->taps * layer->inputs,
               .columns = l == OUTPUT_LAYER ? network->states : layer->outputs,
               .stride = layer->outputs};
  if (kind == 1) slab.first = (l - 1) * slab.rows * slab.columns;
  return slab;
}

void ear_arrays_add_network(Bundle *arrays, const EarNetwork *network) {
  for (int i = 0; i < 2 * LAYERS; i++) {
    const Slab slab = slab_of(network, i / 2, i % 2);
    for (size_t row = 0; row < slab.rows; row++)
      bundle_add(arrays, slab.name, slab.values + row * slab.stride, slab.columns * sizeof(float));
  }
}

static EarNetwork *network_of(const Bundle *arrays, int phone_count) {
  const int units = (int)extent_of(arrays, "ear_unit").length;
  EarNetwork *network = units ? ear_network_create(units, phone_count) : NULL;
  for (int i = 0; network && i < 2 * LAYERS; i++) {
    const Slab slab = slab_of(network, i / 2, i % 2);
    const float *stored = bundle_get(arrays, slab.name, NULL);
    copy_rows(slab.values, slab.stride, stored + slab.first, slab.columns, slab.rows, slab.columns);
  }
  return network;
}

Ear *ear_of_arrays(Bundle *arrays) {
  Ear *self = g_new0(Ear, 1);
  size_t columns = 0;
  self->arrays = arrays;
  self->phones = bundle_texts(arrays, "ear_phone", &columns);
  self->phone_count = (int)columns - 1;
  self->phones[self->phone_count] = NULL;
  self->log_priors = bundle_get(arrays, "ear_log_prior", NULL);
  self->talkers = bundle_texts(arrays, "ear_talker", NULL);
  self->fingerprints = bundle_get(arrays, "ear_fingerprint", NULL);
  self->recording_count = (int)extent_of(arrays, "ear_recording").length;
  self->network = network_of(arrays, self->phone_count);
  if (bundle_get(arrays, "ear_bank", NULL)) self->bank = bank_create(arrays, (int)columns);
  self->lookahead = ear_hears_sound(self) ? DELAY_FRAMES + WINDOW_LOOKAHEAD : 0;
  return self;
}
