/* The margin decoder's dual solver, against a plain one in double precision. */
#include "check.h"
#include "cohort/decoders/margin/dual.h"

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

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_dual_solver_finds_the_widest_margin)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
