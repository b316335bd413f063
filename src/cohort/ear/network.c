#include "cohort/ear/network.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/dispatch.h"

/* The earlier rows on which a row's output depends. */
enum { REACH = HIDDEN_LAYERS * (TAPS - 1) };

static EarNetwork lay_out(int units, int phone_count) {
  EarNetwork self = {.units = units, .states = silent_state(phone_count) + 1};
  for (int l = 0; l < LAYERS; l++) {
    Layer *layer = &self.layers[l];
    layer->taps = l == 0 || l == OUTPUT_LAYER ? 1 : TAPS;
    layer->inputs = l == 0 ? INPUTS : units;
    layer->outputs = l == OUTPUT_LAYER ? round_up(self.states, LANES) : units;
    layer->weights = self.parameter_count;
    layer->bias = layer->weights + (size_t)layer->taps * layer->inputs * layer->outputs;
    self.parameter_count = (int)layer->bias + layer->outputs;
  }
  return self;
}

int ear_network_size(int units, int phone_count) {
  return lay_out(units, phone_count).parameter_count;
}

EarNetwork *ear_network_create(int units, int phone_count) {
  EarNetwork *self = g_new(EarNetwork, 1);
  *self = lay_out(units, phone_count);
  self->parameters = aligned_new(float, self->parameter_count);
  return self;
}

void ear_network_destroy(EarNetwork *self) {
  if (self) g_free(self->parameters);
  g_free(self);
}

void ear_network_draw(EarNetwork *self, Random random) {
  Noise noise = noise_from(random);
  for (int l = 0; l < OUTPUT_LAYER; l++) {
    const Layer *layer = &self->layers[l];
    const int fan_in = layer->taps * layer->inputs;
    kernels.add_gaussian(self->parameters + layer->weights, fan_in * layer->outputs,
                         sqrtf((l == 0 ? 2.0F : 0.5F) / (float)fan_in), &noise);
  }
}

static size_t padded_count(const EarNetwork *network, int rows) {
  return (size_t)(rows + TAPS - 1) * network->units;
}

Pass pass_create(const EarNetwork *network, int rows) {
  Pass pass = {.rows = rows,
               .inputs = aligned_new(float, (size_t)rows *INPUTS),
               .sums = aligned_new(float, (size_t)rows * network->units),
               .slopes = aligned_new(float, padded_count(network, rows)),
               .probabilities =
                   aligned_new(float, (size_t)rows * network->layers[OUTPUT_LAYER].outputs)};
  for (int l = 1; l < LAYERS; l++) pass.active[l] = aligned_new(float, padded_count(network, rows));
  return pass;
}

void pass_clear(Pass *pass) {
  g_clear_pointer(&pass->inputs, g_free);
  g_clear_pointer(&pass->sums, g_free);
  g_clear_pointer(&pass->slopes, g_free);
  g_clear_pointer(&pass->probabilities, g_free);
  for (int l = 0; l < LAYERS; l++) g_clear_pointer(&pass->active[l], g_free);
}

/* Where a tap's rows start in a padded array. The last tap is the row itself. */
static size_t tap_start(const Layer *layer, int tap) {
  return (size_t)(TAPS - layer->taps + tap) * layer->inputs;
}

static size_t tap_weights(const Layer *layer, int tap) {
  return layer->weights + (size_t)tap * layer->inputs * layer->outputs;
}

static const float *tap_inputs(const EarNetwork *self, const Pass *pass, int l, int tap) {
  return l == 0 ? pass->inputs : pass->active[l] + tap_start(&self->layers[l], tap);
}

static const float ONE = 1;
static const Strided ONES = {&ONE, 0, 0};

static void add_layer(const EarNetwork *self, const Pass *pass, int l, float *sums) {
  const Layer *layer = &self->layers[l];
  kernels.multiply_add(sums, ONES, self->parameters + layer->bias, pass->rows, layer->outputs, 1);
  for (int tap = 0; tap < layer->taps; tap++)
    kernels.multiply_add(sums, (Strided){tap_inputs(self, pass, l, tap), layer->inputs, 1},
                         self->parameters + tap_weights(layer, tap), pass->rows, layer->outputs,
                         layer->inputs);
}

static void softmax(float *values, int count) {
  float largest = values[0], sum = 0;
  for (int i = 1; i < count; i++) largest = MAX(largest, values[i]);
  /* The bound keeps their products clear of denormal numbers, which are slow. */
  for (int i = 0; i < count; i++) values[i] = expf(MAX(values[i] - largest, -30));
  for (int i = 0; i < count; i++) sum += values[i];
  for (int i = 0; i < count; i++) values[i] /= sum;
}

/* Each byte of a draw decides for one unit. */
static void drop_units(float *active, size_t count, float share, Random *random) {
  const uint8_t least = (uint8_t)(share * 256);
  const float gain = 1 / (1 - share);
  for (size_t first = 0; first < count; first += LANES) {
    const uint64_t drawn[] = {random_bits(random), random_bits(random)};
    uint8_t bytes[sizeof drawn];
    memcpy(bytes, drawn, sizeof drawn);
#pragma omp simd
    for (int i = 0; i < LANES; i++) active[first + i] *= bytes[i] < least ? 0 : gain;
  }
}

void ear_network_forward(const EarNetwork *self, Pass *pass) {
  const size_t count = (size_t)pass->rows * self->units;
  const size_t outputs = self->layers[OUTPUT_LAYER].outputs;
  memset(pass->sums, 0, count * sizeof(float));
  memset(pass->probabilities, 0, pass->rows * outputs * sizeof(float));
  add_layer(self, pass, 0, pass->sums);
  for (int l = 1; l < LAYERS; l++) {
    float *active = pass->active[l] + padded_count(self, 0);
    for (size_t i = 0; i < count; i++) active[i] = MAX(pass->sums[i], 0);
    if (pass->dropout > 0) drop_units(active, count, pass->dropout, &pass->random);
    add_layer(self, pass, l, l == OUTPUT_LAYER ? pass->probabilities : pass->sums);
  }
  for (int r = 0; r < pass->rows; r++) softmax(pass->probabilities + r * outputs, self->states);
}

void ear_network_transpose(const EarNetwork *self, float *transposed) {
  for (const Layer *layer = self->layers + 1; layer < self->layers + LAYERS; layer++)
    for (int tap = 0; tap < layer->taps; tap++)
      kernels.transpose(transposed + tap_weights(layer, tap),
                        self->parameters + tap_weights(layer, tap), layer->inputs, layer->outputs);
}

/* `errors` are the loss's slopes in the layer's outputs. */
static void add_gradient(const EarNetwork *self, const Pass *pass, int l, const float *errors,
                         float *gradient) {
  const Layer *layer = &self->layers[l];
  kernels.multiply_add(gradient + layer->bias, ONES, errors, 1, layer->outputs, pass->rows);
  for (int tap = 0; tap < layer->taps; tap++)
    kernels.multiply_add(gradient + tap_weights(layer, tap),
                         (Strided){tap_inputs(self, pass, l, tap), 1, layer->inputs}, errors,
                         layer->inputs, layer->outputs, pass->rows);
}

static void pass_back(const EarNetwork *self, const float *transposed, Pass *pass, int l,
                      const float *errors) {
  const Layer *layer = &self->layers[l];
  memset(pass->slopes, 0, padded_count(self, pass->rows) * sizeof(float));
  for (int tap = 0; tap < layer->taps; tap++)
    kernels.multiply_add(pass->slopes + tap_start(layer, tap), (Strided){errors, layer->outputs, 1},
                         transposed + tap_weights(layer, tap), pass->rows, layer->inputs,
                         layer->outputs);
  const float *active = pass->active[l] + padded_count(self, 0);
  const float gain = 1 / (1 - pass->dropout);
  const float *slopes = pass->slopes + padded_count(self, 0);
  for (size_t i = 0; i < (size_t)pass->rows * self->units; i++)
    pass->sums[i] += slopes[i] * (active[i] > 0 ? gain : 0);
}

void ear_network_backward(const EarNetwork *self, const float *transposed, Pass *pass,
                          const int16_t *states, float *gradient) {
  const size_t outputs = self->layers[OUTPUT_LAYER].outputs;
  for (int r = 0; r < pass->rows; r++) {
    float *errors = pass->probabilities + r * outputs;
    if (states[r] == NO_STATE)
      memset(errors, 0, outputs * sizeof(float));
    else
      errors[states[r]] -= 1;
  }
  memset(pass->sums, 0, (size_t)pass->rows * self->units * sizeof(float));
  for (int l = OUTPUT_LAYER; l >= 0; l--) {
    const float *errors = l == OUTPUT_LAYER ? pass->probabilities : pass->sums;
    add_gradient(self, pass, l, errors, gradient);
    if (l > 0) pass_back(self, transposed, pass, l, errors);
  }
}

/* Each of the three sequences is heard a block at a time, after the rows that lead up to it. */
Frames ear_network_states(const EarNetwork *self, const Frames *frames) {
  enum { MOST_ROWS = 248 };
  g_auto(Frames) background = background_of(frames);
  const size_t outputs = self->layers[OUTPUT_LAYER].outputs;
  const Frames heard = {g_new(float, (size_t)frames->count * self->states), frames->count,
                        self->states};
  for (int start = 0; start < frames->count; start += MOST_ROWS * ROW_FRAMES) {
    const int end = MIN(frames->count, start + MOST_ROWS * ROW_FRAMES);
    g_auto(Pass) pass = pass_create(self, round_up(REACH + divide_up(end - start, ROW_FRAMES), 4));
    for (int first = start; first < start + ROW_FRAMES; first++) {
      for (int r = 0; r < pass.rows; r++)
        stack_frames(pass.inputs + (size_t)r * INPUTS, frames, &background,
                     first + (r - REACH) * ROW_FRAMES);
      ear_network_forward(self, &pass);
      for (int t = first, r = REACH; t < end; t += ROW_FRAMES, r++)
        memcpy(frames_row(&heard, t), pass.probabilities + r * outputs,
               self->states * sizeof(float));
    }
  }
  return heard;
}

Frames ear_network_phones(const EarNetwork *self, const Frames *frames) {
  g_auto(Frames) states = ear_network_states(self, frames);
  const int columns = divide_up(self->states, PHONE_STATES);
  const Frames phones = {g_new0(float, (size_t)states.count *columns), states.count, columns};
  for (int t = 0; t < states.count; t++)
    for (int state = 0; state < self->states; state++)
      frames_row(&phones, t)[state / PHONE_STATES] += frames_row(&states, t)[state];
  return phones;
}
