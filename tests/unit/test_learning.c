/* The letter network against a plain reference of the paper's equations 1 to 8. */
#include "check.h"
#include "letters/networks/backprop.h"
#include "letters/networks/rbm.h"
#include "letters/networks/response.h"

enum {
  SIDE = 8,
  PIXELS = SIDE * SIDE,
  UNITS = 19,
  LETTERS = 5,
  MOST = PIXELS + LETTERS + 1,
  LARGEST_BATCH = 7,
  IMAGES = 45
};
static const float RATE = 0.5F;

/* The last row of each layer's weights is its biases. */
typedef struct {
  int depth, sizes[MOST_HIDDEN_LAYERS + 2];
  double w[MOST_HIDDEN_LAYERS + 1][MOST][UNITS], y[MOST_HIDDEN_LAYERS + 2][MOST];
} Plain;

typedef struct {
  Network *network;
  BitRows images;
  int letters[IMAGES];
} Fixture;

static void fixture_clear(Fixture *fixture) {
  network_destroy(fixture->network);
  bit_rows_clear(&fixture->images);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

static Fixture fixture_create(int depth, int batch) {
  Fixture f = {network_create((NetworkShape){SIDE, depth, UNITS, LETTERS, batch}),
               bit_rows_create(IMAGES, PIXELS),
               {0}};
  Random random = seeded(depth);
  network_randomise(f.network, (RunKey){3, batch});
  for (int b = 0; b < IMAGES; b++) {
    f.letters[b] = random_below(&random, LETTERS);
    for (int p = 0; p < PIXELS; p++)
      if (random_uniform(&random) < 0.3) bit_flip(bit_rows_from(f.images, b).bits, p);
  }
  return f;
}

static Plain *copy_of(const Network *network) {
  Plain *plain = g_new0(Plain, 1);
  plain->depth = network->shape.depth, plain->sizes[0] = PIXELS;
  for (int l = 0; l <= network->shape.depth; l++) {
    const Layer *layer = &network->layers[l];
    plain->sizes[l + 1] = layer->units;
    for (int i = 0; i <= layer->inputs; i++)
      for (int j = 0; j < layer->units; j++)
        plain->w[l][i][j] =
            i < layer->inputs ? layer->weights[i * layer->width + j] : layer->biases[j];
  }
  return plain;
}

/* Equations 1 and 4. Returns the cross-entropy, of which equations 5 to 7 are the gradient. */
static double forward(Plain *p, BitRows image, int letter) {
  memset(p->y, 0, sizeof p->y);
  for (int i = 0; i < PIXELS; i++) p->y[0][i] = bit_is_on(image.bits, i);
  for (int l = 0; l <= p->depth; l++) {
    p->y[l][p->sizes[l]] = 1;
    for (int j = 0; j < p->sizes[l + 1]; j++) {
      double z = 0;
      for (int i = 0; i <= p->sizes[l]; i++) z += p->y[l][i] * p->w[l][i][j];
      p->y[l + 1][j] = 1 / (1 + exp(-z));
    }
  }
  double loss = 0;
  for (int k = 0; k < LETTERS; k++)
    loss -= log(k == letter ? p->y[p->depth + 1][k] : 1 - p->y[p->depth + 1][k]);
  return loss;
}

/* Equations 5 to 7: adds to `changed` the changes that `p` asks for. */
static void learn(Plain *p, BitRows image, int letter, double rate, int lowest, Plain *changed) {
  double e[MOST_HIDDEN_LAYERS + 2][MOST] = {{0}};
  forward(p, image, letter);
  for (int k = 0; k < LETTERS; k++) e[p->depth + 1][k] = (k == letter) - p->y[p->depth + 1][k];
  for (int l = p->depth; l >= lowest; l--)
    for (int i = 0; i <= p->sizes[l]; i++)
      for (int k = 0; k < p->sizes[l + 1]; k++) {
        changed->w[l][i][k] += rate * e[l + 1][k] * p->y[l][i];
        e[l][i] += p->y[l][i] * (1 - p->y[l][i]) * e[l + 1][k] * p->w[l][i][k];
      }
}

static void assert_same_weights(const Network *network, const Plain *expected, double tolerance) {
  g_autofree Plain *actual = copy_of(network);
  for (int l = 0; l <= network->shape.depth; l++)
    for (int i = 0; i < MOST * UNITS; i++)
      assert_near(actual->w[l][i / UNITS][i % UNITS], expected->w[l][i / UNITS][i % UNITS],
                  tolerance);
}

TEST(updates_follow_equations_5_to_7) {
  for (int set = 0; next_kernels(&set);)
    for (int depth = 1; depth <= MOST_HIDDEN_LAYERS; depth++)
      for (int variant = 0; variant < 4; variant++) {
        const int batch = variant % 2 ? LARGEST_BATCH : 1, lowest = variant / 2 ? depth : 0;
        g_auto(Fixture) f = fixture_create(depth, batch);
        g_autofree Plain *expected = copy_of(f.network);
        for (int stretch = 0; stretch < 2; stretch++) {
          for (int first = 0; first < IMAGES; first += batch) {
            g_autofree Plain *before = g_memdup2(expected, sizeof *expected);
            const int count = MIN(batch, IMAGES - first);
            for (int b = first; b < first + count; b++)
              learn(before, bit_rows_from(f.images, b), f.letters[b], (double)RATE / count, lowest,
                    expected);
          }
          backprop_learn(f.network, f.images, f.letters, IMAGES, RATE, lowest);
        }
        assert_same_weights(f.network, expected, 2e-5);
      }
}

TEST(updates_descend_the_finite_difference_gradient) {
  const double h = 1e-5;
  for (int depth = 1; depth <= MOST_HIDDEN_LAYERS; depth++) {
    g_auto(Fixture) f = fixture_create(depth, 1);
    g_autofree Plain *p = copy_of(f.network);
    g_autofree Plain *expected = copy_of(f.network);
    for (int l = 0; l <= depth; l++)
      for (int i = 0; i <= p->sizes[l]; i++)
        for (int j = 0; j < p->sizes[l + 1]; j++) {
          p->w[l][i][j] += h;
          const double above = forward(p, f.images, f.letters[0]);
          p->w[l][i][j] -= 2 * h;
          expected->w[l][i][j] -= RATE * (above - forward(p, f.images, f.letters[0])) / (2 * h);
          p->w[l][i][j] += h;
        }
    backprop_learn(f.network, f.images, f.letters, 1, RATE, 0);
    assert_same_weights(f.network, expected, 1e-6);
  }
}

static double *as_dense(BitRows rows, int image, int units) {
  double *values = g_new0(double, MOST);
  for (int i = 0; i < units; i++) values[i] = bit_is_on(bit_rows_from(rows, image).bits, i);
  return values;
}

/* With weights so large that each sample is all but certain, the reference needs no random draws.
 */
static void check_certain_units(const float *weights, int row_step, int column_step,
                                const float *biases, const double *in, int inputs,
                                const double *out, int outputs) {
  for (int j = 0; j < outputs; j++) {
    double z = biases[j];
    for (int i = 0; i < inputs; i++) z += in[i] * weights[i * row_step + j * column_step];
    if (fabs(z) > 16) assert_near(out[j], z > 0, 0);
  }
}

static void check_rbm_step(int batch) {
  enum { VISIBLE = PIXELS + LETTERS };
  g_auto(Fixture) f = fixture_create(1, batch);
  g_autoptr(Rbm) rbm = rbm_create(f.network, 0, true, (RunKey){1, 1});
  const Layer *layer = f.network->layers;
  const int width = layer->width;
  for (int i = 0; i < VISIBLE * width; i++) layer->weights[i] *= 300;
  g_autofree float *w = g_memdup2(layer->weights, VISIBLE * width * sizeof(float));
  g_autofree float *hidden_biases = g_memdup2(layer->biases, UNITS * sizeof(float));
  g_autofree float *visible_biases = g_memdup2(rbm->visible_biases, VISIBLE * sizeof(float));
  rbm_step(rbm, f.images, f.letters, batch, RATE);
  double change[MOST][UNITS + 1] = {{0}};
  for (int b = 0; b < 2 * batch; b++) {
    g_autofree double *v = as_dense(rbm->visible, b, VISIBLE);
    g_autofree double *h = as_dense(rbm->hidden, b, UNITS);
    g_autofree double *first_h = as_dense(rbm->hidden, b % batch, UNITS);
    check_certain_units(w, width, 1, hidden_biases, v, VISIBLE, h, UNITS);
    if (b >= batch) check_certain_units(w, 1, width, visible_biases, first_h, UNITS, v, VISIBLE);
    if (b < batch)
      for (int i = 0; i < VISIBLE; i++)
        assert_near(
            v[i],
            i < PIXELS ? bit_is_on(f.images.bits, b * PIXELS + i) : i - PIXELS == f.letters[b], 0);
    v[VISIBLE] = h[UNITS] = 1;
    for (int i = 0; i <= VISIBLE; i++)
      for (int j = 0; j <= UNITS; j++)
        change[i][j] += (b < batch ? RATE : -RATE) * v[i] * h[j] / batch;
  }
  for (int i = 0; i < VISIBLE; i++) {
    for (int j = 0; j < UNITS; j++)
      assert_near(layer->weights[i * width + j] - w[i * width + j], change[i][j], 1e-4);
    assert_near(rbm->visible_biases[i] - visible_biases[i], change[i][UNITS], 1e-5);
  }
  for (int j = 0; j < UNITS; j++)
    assert_near(layer->biases[j] - hidden_biases[j], change[VISIBLE][j], 1e-5);
  rbm_publish_labels(rbm);
  assert_near(layer[1].weights[3 * layer[1].width + 2], layer->weights[(PIXELS + 2) * width + 3],
              0);
}

TEST(an_rbm_step_follows_equations_1_to_3) {
  for (int set = 0; next_kernels(&set);)
    for (int batch = 1; batch <= LARGEST_BATCH; batch++) check_rbm_step(batch);
}

static const Integrator PAPER = {
    .rest = -70, .threshold = -55, .gain = 0.2, .leak = 0.05, .deadline = NAN};

static double stepped_spike(double drive) {
  double u = -70;
  for (int step = 1; step < 1000000; step++) {
    u += 0.2 * drive - 0.05;
    if (u >= -55) return step;
  }
  return NAN;
}

TEST(spike_times_match_stepping_equation_8) {
  Random random = seeded(0);
  for (int trial = 0; trial < 2000; trial++) {
    const double drive = 0.26 + 40 * pow(random_uniform(&random), 3);
    assert_near(spike_step(&PAPER, drive), stepped_spike(drive), 0);
  }
  assert_true(isnan(spike_step(&PAPER, 0.25)) && isnan(spike_step(&PAPER, -3)) &&
              isnan(stepped_spike(0.2)));
}

TEST(the_response_is_the_first_spike_without_bias) {
  g_auto(Fixture) f = fixture_create(2, 1);
  for (int step = 0; step < 50; step++) backprop_learn(f.network, f.images, f.letters, 1, RATE, 0);
  f.network->layers[2].biases[f.letters[0]] = -1000;
  g_autofree Plain *p = copy_of(f.network);
  forward(p, f.images, 0);
  double drive = 0;
  for (int j = 0; j < UNITS; j++) drive += p->y[2][j] * p->w[2][j][f.letters[0]];
  Readout readout = {.options.integrator = PAPER};
  network_present(f.network, f.images, 1);
  const Response response = network_respond(f.network, &readout);
  assert_int_equal(response.letter, f.letters[0]);
  assert_near(response.steps, stepped_spike(drive), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(updates_follow_equations_5_to_7),
      cmocka_unit_test(updates_descend_the_finite_difference_gradient),
      cmocka_unit_test(an_rbm_step_follows_equations_1_to_3),
      cmocka_unit_test(spike_times_match_stepping_equation_8),
      cmocka_unit_test(the_response_is_the_first_spike_without_bias)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
