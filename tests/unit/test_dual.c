/* The margin decoder's dual solver, against a plain one in double precision. */
#include "check.h"
#include "cohort/learning/margin/dual.h"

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
    g_autofree void *coarse = memory_aligned(STATES * coarse_bytes(STRIDE));
    const SharedRows whitened = {.data = coarse, .row_bytes = coarse_bytes(STRIDE)};
    for (int row = 0; row < STATES; row++) {
      float *rounded = states + row * STRIDE;
      coarse_kernels()->round(whitened_row(&whitened, row), rounded, STRIDE);
      memset(rounded, 0, STRIDE * sizeof(float));
      coarse_kernels()->add_scaled(rounded, 1, whitened_row(&whitened, row), STRIDE);
    }
    g_autofree Dual *dual = dual_create(&whitened, STRIDE);
    Example examples[EXAMPLES];
    double expected[EXAMPLES];
    for (int i = 0; i < EXAMPLES; i++)
      examples[i] = (Example){.row = 7 * i, .target = i < 4 ? 1 : -1};
    solve_plainly(states, examples, expected);
    const Solution solution = dual_solve(dual, examples, EXAMPLES);
    for (int i = 0; i < EXAMPLES; i++)
      kernels.add_scaled(weights, solution.scale * examples[i].weight,
                         states + examples[i].row * STRIDE, STRIDE);
    for (int i = 0; i < EXAMPLES; i++) {
      /* The solver stops once no step moves an output by 0.02. */
      assert_near(dot(weights, states + examples[i].row * STRIDE) + solution.bias, expected[i],
                  0.12);
      assert_true(expected[i] * examples[i].target > 0.999);
    }
  }
}

TEST(coarse_products_are_those_of_the_rounded_vectors) {
  enum { ROWS = 11, WIDTH = 208 };
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(set);
    g_autofree float *exact = random_floats(&random, ROWS * WIDTH, 3);
    g_autofree float *rounded = aligned_new(float, ROWS *WIDTH);
    g_autofree char *memory = memory_aligned(ROWS * coarse_bytes(WIDTH));
    const Coarse *rows[ROWS];
    for (int i = 0; i < ROWS; i++) {
      Coarse *row = (Coarse *)(memory + i * coarse_bytes(WIDTH));
      coarse_kernels()->round(row, exact + i * WIDTH, WIDTH);
      coarse_kernels()->add_scaled(rounded + i * WIDTH, 1, row, WIDTH);
      rows[i] = row;
    }
    for (int i = 0; i < ROWS * WIDTH; i++) assert_near(rounded[i], exact[i], 3.0 / 126);
    float gram[LANES][LANES], dots[ROWS];
    coarse_kernels()->gram(&gram[0][0], LANES, rows, ROWS, WIDTH);
    for (int i = 0; i < ROWS; i++) {
      coarse_kernels()->dots(dots, rows[i], rows, ROWS, WIDTH);
      for (int j = 0; j < ROWS; j++) {
        const double product = kernels.dot(rounded + i * WIDTH, rounded + j * WIDTH, WIDTH);
        assert_near(gram[i][j], product, 1e-3);
        assert_near(dots[j], product, 1e-3);
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(coarse_products_are_those_of_the_rounded_vectors),
      cmocka_unit_test(the_dual_solver_finds_the_widest_margin)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
