#include "cohort/ear/optimiser.h"

#include <math.h>

#include "base/memory.h"
#include "cohort/vector/adam.h"
#include "kernels/dispatch.h"

static const double PEAK_RATE = 5e-3, WARMING_SHARE = 0.03, WEIGHT_DECAY = 0.15;
static const float MEAN_KEPT = 0.9F, SQUARE_KEPT = 0.99F;
enum { ROUNDS = 5 };

double optimiser_products(int units) { return ROUNDS * units * (2 + 1.0 / TAPS); }

Optimiser optimiser_create(const EarNetwork *network) {
  const int count = network->parameter_count;
  return (Optimiser){aligned_new(float, count), aligned_new(float, count),
                     aligned_new(int32_t, count)};
}

void optimiser_clear(Optimiser *self) {
  g_clear_pointer(&self->means, g_free);
  g_clear_pointer(&self->squares, g_free);
  g_clear_pointer(&self->total, g_free);
}

void optimiser_collect(Optimiser *self, const EarNetwork *network, float *gradient, int rows) {
  adam_kernels()->collect(self->total, gradient, 1 / (float)rows, network->parameter_count);
}

static void scale(float *to, float factor, const float *from, int count) {
  for (int i = 0; i < count; i++) to[i] = factor * from[i];
}

/* Brings the singular values of x near 1, by rounds of x <- x (a + b G + c G G) with G = x'x. */
static void orthogonalise(float *x, int rows, int columns) {
  static const float A = 3.4445F, B = -4.775F, C = 2.0315F;
  const int count = rows * columns, square = columns * columns;
  g_autofree float *before = aligned_new(float, count);
  g_autofree float *gram = aligned_new(float, square);
  g_autofree float *factor = aligned_new(float, square);
  scale(x, (float)(1 / (sqrt(kernels.dot(x, x, count)) + 1)), x, count);
  for (int round = 0; round < ROUNDS; round++) {
    memset(gram, 0, square * sizeof(float));
    kernels.multiply_add(gram, (Strided){x, 1, columns}, x, columns, columns, rows);
    scale(factor, B / C, gram, square);
    kernels.multiply_add(factor, (Strided){gram, columns, 1}, gram, columns, columns, columns);
    scale(before, C, x, count);
    scale(x, A, x, count);
    kernels.multiply_add(x, (Strided){before, columns, 1}, factor, rows, columns, columns);
  }
}

/* Every rank keeps the mean, and the layer's owner moves its weights. */
static void follow_muon(Optimiser *self, const Layer *layer, bool owns, double rate,
                        float *parameters) {
  const int rows = layer->taps * layer->inputs, count = rows * layer->outputs;
  float *means = self->means + layer->weights, *weights = parameters + layer->weights;
  int32_t *total = self->total + layer->weights;
  g_autofree float *direction = owns ? aligned_new(float, count) : NULL;
  /* The small term keeps the mean of an unused weight clear of denormal numbers. */
  for (int i = 0; i < count; i++) means[i] = MEAN_KEPT * means[i] + (float)total[i] + 1e-9F;
  for (int i = 0; owns && i < count; i++) direction[i] = MEAN_KEPT * means[i] + (float)total[i];
  memset(total, 0, count * sizeof(int32_t));
  if (!owns) return;
  orthogonalise(direction, rows, layer->outputs);
  scale(weights, (float)(1 - rate * WEIGHT_DECAY), weights, count);
  /* A weight then moves about as far as Adam would move it. */
  kernels.add_scaled(weights, (float)(-0.2 * rate * sqrt(MAX(rows, layer->outputs))), direction,
                     count);
}

static void follow_adam(Optimiser *self, size_t first, size_t end, int step, double rate,
                        float *parameters) {
  const double correction = sqrt(1 - pow(SQUARE_KEPT, step + 1)) / (1 - pow(MEAN_KEPT, step + 1));
  const AdamStep adam = {.rate = (float)(rate * correction),
                         .weight_kept = (float)(1 - rate * WEIGHT_DECAY),
                         .mean_kept = MEAN_KEPT,
                         .square_kept = SQUARE_KEPT};
  adam_kernels()->update(parameters + first, self->means + first, self->squares + first,
                         self->total + first, adam, (int)(end - first));
}

void optimiser_step(Optimiser *self, MPI_Comm comm, int step, int steps, EarNetwork *network) {
  /* The rate rises in a line, and then falls in one to 0. */
  const double done = (step + 0.5) / steps;
  const double rate = PEAK_RATE * MIN(done / WARMING_SHARE, 1 - done);
  comm_reduce(comm, self->total, network->parameter_count, MPI_INT32_T, MPI_SUM);
  for (int l = 0; l < LAYERS; l++) {
    const Layer *layer = &network->layers[l];
    if (l < OUTPUT_LAYER)
      follow_muon(self, layer, l % comm_size(comm) == comm_rank(comm), rate, network->parameters);
    follow_adam(self, l < OUTPUT_LAYER ? layer->bias : layer->weights, layer->bias + layer->outputs,
                step, rate, network->parameters);
  }
  for (int l = 0; l < OUTPUT_LAYER; l++) {
    const Layer *layer = &network->layers[l];
    MPI_Bcast(network->parameters + layer->weights, (int)(layer->bias - layer->weights), MPI_FLOAT,
              l % comm_size(comm), comm);
  }
}
