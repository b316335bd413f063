/* The margin decoder's dual solver and whitening, against plain versions in double precision. */
#include "check.h"
#include "cohort/decoders/margin/dual.h"
#include "linalg/whitening.h"

enum { UNITS = 25, STRIDE = 32, STATES = 150, EXAMPLES = 18 };

/* Correlated units with a mean, padded with zeros. */
static float *random_states(Random *random) {
  float *states = aligned_new(float, STATES *STRIDE);
  for (int row = 0; row < STATES; row++) {
    double value = 0;
    for (int unit = 0; unit < UNITS; unit++) {
      value = 0.6 * value + random_uniform(random) - 0.4;
      states[row * STRIDE + unit] = (float)value;
    }
  }
  return states;
}

static double dot(const float *a, const float *b) {
  double sum = 0;
  for (int unit = 0; unit < UNITS; unit++) sum += (double)a[unit] * b[unit];
  return sum;
}

/* Projected gradient descent on the problem of dual.h, with B = 0.2. Gives each example's output.
 */
static void solve_plainly(const float *states, const Example *examples, double *outputs) {
  double gram[EXAMPLES][EXAMPLES], weights[EXAMPLES] = {0}, mean_square = 0;
  for (int i = 0; i < EXAMPLES; i++) {
    const float *state = states + examples[i].row * STRIDE;
    mean_square += dot(state, state) / EXAMPLES;
  }
  for (int i = 0; i < EXAMPLES; i++)
    for (int j = 0; j < EXAMPLES; j++)
      gram[i][j] =
          dot(states + examples[i].row * STRIDE, states + examples[j].row * STRIDE) / mean_square +
          0.2;
  for (int step = 0; step < 20000; step++) {
    for (int i = 0; i < EXAMPLES; i++) {
      outputs[i] = 0;
      for (int j = 0; j < EXAMPLES; j++) outputs[i] += gram[i][j] * weights[j];
    }
    for (int i = 0; i < EXAMPLES; i++) {
      const double target = examples[i].target;
      weights[i] = target * fmax(0, target * (weights[i] + (target - outputs[i]) / EXAMPLES));
    }
  }
}

TEST(the_dual_solver_finds_the_widest_margin) {
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(set);
    g_autofree float *states = random_states(&random);
    g_autofree float *weights = aligned_new(float, STRIDE);
    g_autoptr(Dual) dual = dual_create(states, STRIDE);
    Example examples[EXAMPLES];
    double expected[EXAMPLES];
    for (int i = 0; i < EXAMPLES; i++)
      examples[i] = (Example){.row = 7 * i, .target = i < 4 ? 1 : -1};
    solve_plainly(states, examples, expected);
    const float bias = dual_solve(dual, examples, EXAMPLES, weights);
    for (int i = 0; i < EXAMPLES; i++) {
      /* The solver stops once no step moves an output by 0.02. */
      assert_near(dot(weights, states + examples[i].row * STRIDE) + bias, expected[i], 0.12);
      assert_true(expected[i] * examples[i].target > 0.999);
    }
  }
}

/* The lower factor of the covariance plus the ridge. */
static void factorise_plainly(const float *states, double ridge, double mean[UNITS],
                              double lower[UNITS][UNITS]) {
  double trace = 0;
  for (int i = 0; i < UNITS; i++) {
    for (int row = 0; row < STATES; row++) mean[i] += states[row * STRIDE + i] / (double)STATES;
    for (int j = 0; j <= i; j++)
      for (int row = 0; row < STATES; row++)
        lower[i][j] +=
            (states[row * STRIDE + i] - mean[i]) * (states[row * STRIDE + j] - mean[j]) / STATES;
    trace += lower[i][i];
  }
  for (int i = 0; i < UNITS; i++) {
    lower[i][i] += ridge * trace / UNITS;
    for (int j = 0; j <= i; j++) {
      for (int k = 0; k < j; k++) lower[i][j] -= lower[i][k] * lower[j][k];
      lower[i][j] = j == i ? sqrt(lower[i][i]) : lower[i][j] / lower[j][j];
    }
  }
}

static Status carry_on(void *context G_GNUC_UNUSED) { return PERCEPT_OK; }

TEST(whitening_and_folding_match_a_plain_cholesky_factor) {
  const double ridge = 0.05;
  const Interlude interlude = {.call = carry_on};
  Random random = seeded(0);
  g_autofree float *states = random_states(&random);
  double mean[UNITS] = {0}, lower[UNITS][UNITS] = {{0}};
  factorise_plainly(states, ridge, mean, lower);

  Topology *topology = topology_create(MPI_COMM_WORLD);
  Whitening *whitening = NULL;
  SharedRows *whitened = NULL;
  assert_ok(whitening_create(topology, states, STATES, UNITS, STRIDE, &whitening));
  assert_ok(whitening_factorise(whitening, states, STATES, ridge, interlude));
  assert_ok(shared_rows_create(topology, STATES, STRIDE * sizeof(float), &whitened));
  assert_ok(whitening_apply(whitening, states, STATES, whitened, interlude));
  g_autofree float *weights = random_floats(&random, STRIDE, 1);
  g_autofree float *folded = g_memdup2(weights, STRIDE * sizeof(float));
  whitening_fold(whitening, folded, 1);
  for (int row = 0; row < STATES; row++) {
    const float *x = states + row * STRIDE;
    const float *found = (const float *)whitened->data + row * STRIDE;
    double z[UNITS];
    for (int i = 0; i < UNITS; i++) {
      z[i] = x[i] - mean[i];
      for (int k = 0; k < i; k++) z[i] -= lower[i][k] * z[k];
      z[i] /= lower[i][i];
      assert_near(found[i], z[i], 1e-4);
    }
    assert_near(dot(folded, x) - dot(folded, whitening->mean), dot(weights, found), 1e-4);
  }
  shared_rows_destroy(whitened);
  whitening_destroy(whitening);
  topology_destroy(topology);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_dual_solver_finds_the_widest_margin),
      cmocka_unit_test(whitening_and_folding_match_a_plain_cholesky_factor)};
  comm_start();
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  comm_finish();
  return failures;
}
