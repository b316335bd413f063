/* Each kernel set against plain loops and libm. */
#include "check.h"
#include "letters/networks/network.h"

TEST(sparse_layers_match_dense_arithmetic) {
  for (int set = 0; next_kernels(&set);)
    for (int trial = 0; trial < 12; trial++) {
      Random random = seeded(trial);
      const int rows = 128, width = LANES * (1 + random_below(&random, 11)),
                batch = 1 + random_below(&random, trial % 3 ? 300 : 5);
      g_autofree float *weights = random_floats(&random, rows * width, 1);
      g_autofree float *before = g_memdup2(weights, rows * width * sizeof(float));
      g_autofree float *bias = random_floats(&random, width, 1);
      g_autofree float *changes = random_floats(&random, batch * width, 1);
      g_autofree float *sums = aligned_new(float, batch *width);
      g_auto(BitRows) in = bit_rows_create(batch, rows);
      g_autofree bool *on = g_new0(bool, batch *rows);
      g_autoptr(BinaryInput) input = binary_input_create(batch, rows, trial % 4);
      for (int i = 0; i < batch * rows; i++) {
        on[i] = random_uniform(&random) < (trial + 1) / 12.0;
        if (on[i]) bit_flip(in.bits, i);
      }
      binary_input_set(input, in, batch);
      binary_input_sum(input, bias, weights, width, sums);
      binary_input_add(input, changes, width, weights);
      for (int j = 0; j < width; j += 3) {
        for (int b = 0; b < batch; b++) {
          double sum = bias[j];
          for (int i = 0; i < rows; i++) sum += on[b * rows + i] ? before[i * width + j] : 0;
          assert_near(sums[b * width + j], sum, 1e-4);
        }
        for (int i = 0; i < rows; i++) {
          double sum = before[i * width + j];
          for (int b = 0; b < batch; b++) sum += on[b * rows + i] ? changes[b * width + j] : 0;
          assert_near(weights[i * width + j], sum, 1e-4);
        }
      }
    }
}

TEST(dots_match_plain_products) {
  enum { ROWS = 11, WIDTH = 80 };
  Random random = seeded(0);
  g_autofree float *data = random_floats(&random, ROWS * WIDTH, 1);
  const float *rows[ROWS];
  for (int i = 0; i < ROWS; i++) rows[i] = data + (ROWS - 1 - i) * WIDTH;
  for (int set = 0; next_kernels(&set);) {
    for (int i = 0; i < ROWS * ROWS; i++) {
      double sum = 0;
      for (int k = 0; k < WIDTH; k++) sum += (double)rows[i / ROWS][k] * rows[i % ROWS][k];
      assert_near(kernels.dot(rows[i / ROWS], rows[i % ROWS], WIDTH), sum, 1e-12);
    }
  }
}

TEST(bits_are_drawn_with_their_chances) {
  enum { UNITS = 41, ROUNDS = 20000 };
  g_autofree float *chances = aligned_new(float, round_up(UNITS, LANES));
  for (int i = 0; i < round_up(UNITS, LANES); i++) chances[i] = (float)i / (UNITS - 1);
  for (int set = 0; next_kernels(&set);) {
    Noise noise = noise_from(seeded(0));
    uint32_t bits[2];
    _Alignas(64) float shares[2 * SEGMENT] = {0};
    for (int round = 0; round < ROUNDS; round++) {
      kernels.draw_bits(chances, UNITS, bits, &noise);
      row_kernels()->add_where_on(shares, 1, bits, 2);
    }
    for (int i = 0; i < 2 * SEGMENT; i++) {
      const double chance = i < UNITS ? chances[i] : 0;
      assert_near(shares[i] / ROUNDS, chance, 4 * sqrt(chance * (1 - chance) / ROUNDS));
    }
  }
}

TEST(logistic_matches_libm) {
  enum { COUNT = 4096 };
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(0);
    g_autofree float *z = random_floats(&random, COUNT, 20);
    z[0] = 1e30F, z[1] = -1e30F;
    g_autofree float *given = g_memdup2(z, COUNT * sizeof(float));
    kernels.logistic(z, COUNT);
    for (int i = 0; i < COUNT; i++) assert_near(z[i], 1 / (1 + exp(-(double)given[i])), 3e-7);
  }
}

TEST(units_fire_with_the_probability_of_equation_2) {
  enum { UNITS = 21, WIDTH = 32, TRIALS = 20000 };
  for (int set = 0; next_kernels(&set);) {
    Noise noise = noise_from(seeded(0));
    g_autofree float *z = aligned_new(float, WIDTH);
    int fired[WIDTH] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
      for (int i = 0; i < WIDTH; i++) z[i] = 0.4F * (float)(i - 10);
      uint32_t bits = 0;
      kernels.sample(z, WIDTH, UNITS, &bits, 1, 1, &noise);
      for (int i = 0; i < WIDTH; i++)
        assert_near(z[i], bit_is_on(&bits, i), 0), fired[i] += z[i] == 1;
    }
    for (int i = 0; i < WIDTH; i++)
      assert_near((double)fired[i] / TRIALS, i < UNITS ? 1 / (1 + exp(-0.4 * (i - 10))) : 0, 0.015);
  }
}

TEST(a_sample_is_the_same_draw_against_the_logistic) {
  enum { UNITS = 1 << 17, WORDS = UNITS / SEGMENT };
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(0);
    g_autofree float *z = random_floats(&random, UNITS, 6);
    g_autofree float *chances = memcpy(aligned_new(float, UNITS), z, UNITS * sizeof *z);
    uint32_t sampled[WORDS], drawn[WORDS];
    Noise noise = noise_from(seeded(1)), same_noise = noise;
    kernels.sample(z, UNITS, UNITS, sampled, WORDS, 1, &noise);
    kernels.logistic(chances, UNITS);
    kernels.draw_bits(chances, UNITS, drawn, &same_noise);
    assert_memory_equal(sampled, drawn, sizeof drawn);
  }
}

TEST(noise_is_gaussian_and_the_same_in_every_set) {
  enum { COUNT = 200003 };
  uint64_t first = 0;
  for (int set = 0; next_kernels(&set);) {
    Noise noise = noise_from(seeded(0));
    g_autofree float *x = aligned_new(float, COUNT + 1);
    kernels.add_gaussian(x, COUNT, 2, &noise);
    assert_near(x[COUNT], 0, 0);
    for (int step = -6; step <= 6; step++) {
      double below = 0;
      for (int i = 0; i < COUNT; i++) below += x[i] < (float)step;
      assert_near(below / COUNT, erfc(-step / (2 * sqrt(2))) / 2, 0.004);
    }
    if (!first) first = hash_bytes(x, COUNT * sizeof *x);
    assert_int_equal(hash_bytes(x, COUNT * sizeof *x), first);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sparse_layers_match_dense_arithmetic),
      cmocka_unit_test(dots_match_plain_products),
      cmocka_unit_test(bits_are_drawn_with_their_chances),
      cmocka_unit_test(logistic_matches_libm),
      cmocka_unit_test(units_fire_with_the_probability_of_equation_2),
      cmocka_unit_test(a_sample_is_the_same_draw_against_the_logistic),
      cmocka_unit_test(noise_is_gaussian_and_the_same_in_every_set)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
