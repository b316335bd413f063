/* Settling against a direct two-dimensional convolution, and the screen against exact scores. */
#include "check.h"
#include "cohort/cohort.h"
#include "cohort/decoders/margin/rivals.h"
#include "cohort/decoders/screen.h"
#include "study/design.h"

static Study *field_study(const char *side, const char *inhibition_width) {
  Study *study = study_create(&COHORT_MODEL);
  assert_ok(study_set(study, "field_size", side, (Source){0}));
  if (inhibition_width)
    assert_ok(study_set(study, "inhibition_width", inhibition_width, (Source){0}));
  return study;
}

static double blurred(const double *a, int side, int y, int x, double width) {
  const int radius = (int)(3.72 * width);
  double sum = 0, total = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++) {
      const double tap = exp(-(dy * dy + dx * dx) / (2 * width * width));
      sum += tap * a[(y + dy + 4 * side) % side * side + (x + dx + 4 * side) % side], total += tap;
    }
  return sum / total;
}

static void assert_equilibrium(const Parameters *p, const float *state) {
  const int side = parameter_int(p, "field_size");
  g_autofree double *a = g_new0(double, side *side);
  int active = 0;
  for (int i = 0; i < side * side; i++)
    a[i] = fmin(1, state[i] / (1 - state[i])), active += state[i] > 0;
  assert_in_range(active, 1, side * side - 1);
  for (int i = 0; i < side * side; i++) {
    const double u =
        parameter_real(p, "excitation") *
            blurred(a, side, i / side, i % side, parameter_real(p, "excitation_width")) -
        parameter_real(p, "inhibition") *
            blurred(a, side, i / side, i % side, parameter_real(p, "inhibition_width")) +
        parameter_real(p, "field_bias");
    assert_near(state[i] / (1 - state[i]), fmax(u, 0), 5e-4);
  }
}

TEST(states_are_equilibria_whatever_their_batch_or_kernel_set) {
  enum { STATES = 19 };
  const char *shapes[][2] = {{"8", NULL}, {"19", NULL}, {"32", NULL}, {"9", "2.8"}, {"22", "1.2"}};
  for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
    g_autoptr(Study) study = field_study(shapes[s][0], shapes[s][1]);
    const Parameters parameters = design_parameters(study, 0);
    g_autoptr(Field) field = field_create(&parameters, 0);
    const size_t stride = field->stride;
    Random random = seeded(s);
    g_autofree float *starts = random_floats(&random, STATES * stride, 2);
    g_autofree float *together = aligned_new(float, STATES *stride);
    g_autofree float *alone = aligned_new(float, stride);
    for (int set = 0; next_kernels(&set);) continue; /* the fastest */
    copy_rows(together, stride, starts, stride, STATES, field->units);
    assert_int_equal(field_settle(field, together, STATES), 0);
    for (int set = 0; next_kernels(&set);) {
      const size_t row = STATES - set;
      copy_rows(alone, stride, starts + row * stride, stride, 1, field->units);
      field_settle(field, alone, 1);
      assert_memory_equal(alone, together + row * stride, stride * sizeof(float));
      assert_equilibrium(&parameters, alone);
    }
  }
}

enum { ROWS = 101, WORDS = 83, WIDTH = 80 };

static void mark(int row, int word, void *active) { ((bool(*)[WORDS])active)[row][word] = true; }

/* Thresholds sit a hair from real scores, where eight bits alone would err. */
TEST(screened_verdicts_are_exact) {
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(set);
    g_autofree float *exact = random_floats(&random, ROWS * WIDTH, 0.999);
    g_autofree uint8_t *rounded = aligned_new(uint8_t, ROWS * WIDTH);
    States states = {&(Field){.stride = WIDTH}, &(SharedRows){.data = exact},
                     &(SharedRows){.data = rounded}, ROWS, .centre = 0.3F};
    for (int i = 0; i < ROWS * WIDTH; i++) exact[i] = MAX(exact[i], 0);
    for (int row = 0; row < ROWS; row++) {
      const Rounding r =
          kernels.round_state(rounded + row * WIDTH, exact + row * WIDTH, WIDTH, states.centre);
      states.worst_error = MAX(states.worst_error, r.error),
      states.worst_length = MAX(states.worst_length, r.length);
    }
    g_autoptr(OutputLayer) layer = output_layer_create((Range){0, WORDS}, WIDTH);
    for (int word = 1; word < WORDS; word++) {
      for (int i = 0; i < WIDTH; i++)
        word_weights(layer, word)[i] =
            (float)(pow(10, word % 7 - 3) * (random_uniform(&random) - 0.5));
      layer->levels[word].threshold =
          nextafterf((float)word_score(layer, word, exact + word * WIDTH), word % 2 ? 1e9F : -1e9F);
    }
    bool active[ROWS][WORDS] = {{false}};
    const Run run = {.host = host_alone()};
    Stages stages = stages_start(&run, NULL);
    assert_ok(layer_active(layer, NULL, &states, (Range){0, ROWS}, mark, active, &stages));
    for (int row = 0; row < ROWS; row++)
      for (int word = 0; word < WORDS; word++) {
        long double score = 0;
        for (int i = 0; i < WIDTH; i++)
          score += (long double)exact[row * WIDTH + i] * word_weights(layer, word)[i];
        assert_int_equal(active[row][word], score > layer->levels[word].threshold);
      }
  }
}

TEST(rivals_keep_every_sum_above_their_cutoff) {
  for (int trial = 0; trial < 50; trial++) {
    Random random = seeded(trial);
    Rivals rivals = {0};
    int sums[1000], cutoff = INT_MIN, above = 0;
    for (int row = 0; row < 1000; row++) {
      sums[row] = random_below(&random, trial % 2 ? 40 : 1000000) - 20;
      rivals_add(&rivals, (Rival){row, sums[row]}, &cutoff);
    }
    rivals_trim(&rivals, &cutoff);
    for (int row = 0; row < 1000; row++) above += sums[row] > cutoff;
    assert_int_equal(rivals.count, above);
    assert_in_range(above, trial % 2 ? 1 : RIVALS - 1, RIVALS);
    for (int i = 0; i < rivals.count; i++) assert_true(sums[rivals.best[i].row] > cutoff);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(states_are_equilibria_whatever_their_batch_or_kernel_set),
      cmocka_unit_test(screened_verdicts_are_exact),
      cmocka_unit_test(rivals_keep_every_sum_above_their_cutoff)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
