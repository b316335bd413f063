/* The softmax's eight-bit step and whitening, against their equations in double precision. */
#include "check.h"
#include "cohort/learning/softmax/descent.h"
#include "cohort/learning/softmax/soundalikes.h"
#include "with_mpi.h"

/* The stride ends in half a run of 16-bit sums, and the states fill no whole vector. */
enum { UNITS = 45, STRIDE = 48, STATES = 37, SET_WORDS = 3, ROW = UNITS + 1 };
static const double RATE = 0.5;

/* One batch: each state counts for up to two tokens of one of the first words. */
typedef struct {
  int words;
  float *states;
  float *rows; /* for each word: its weights, then its bias */
} Problem;

static Label label_of(int row) { return (Label){row % SET_WORDS, 0.5F * (float)(1 + row / 5 % 4)}; }

static Problem problem_create(int words) {
  Random random = seeded(words);
  const Problem self = {words, random_floats(&random, STATES * STRIDE, 1.8),
                        random_floats(&random, (size_t)words * ROW, 0.1)};
  for (int row = 0; row < STATES; row++)
    memset(self.states + row * STRIDE + UNITS, 0, (STRIDE - UNITS) * sizeof(float));
  /* However many the others are, the set's words have about half of the probability. */
  for (int word = 0; word < SET_WORDS; word++)
    self.rows[word * ROW + UNITS] += logf((float)words / SET_WORDS);
  return self;
}

static void problem_clear(Problem *self) {
  g_free(self->states);
  g_free(self->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, problem_clear)

/* The change to each row. */
static double *plain_step(const Problem *problem) {
  double *change = g_new0(double, (size_t)problem->words *ROW);
  g_autofree double *odds = g_new0(double, problem->words);
  for (int row = 0; row < STATES; row++) {
    const float *z = problem->states + row * STRIDE;
    const Label label = label_of(row);
    double square = 0, total = 0;
    for (int unit = 0; unit < UNITS; unit++) square += z[unit] * z[unit];
    for (int word = 0; word < problem->words; word++) {
      double score = problem->rows[word * ROW + UNITS];
      for (int unit = 0; unit < UNITS; unit++) score += problem->rows[word * ROW + unit] * z[unit];
      odds[word] = exp(score);
      total += odds[word];
    }
    for (int word = 0; word < problem->words; word++) {
      const double term = label.weight * ((word == label.word) - odds[word] / total);
      const double step = RATE * term / (fmax(square, UNITS) + 16);
      for (int unit = 0; unit < UNITS; unit++) change[word * ROW + unit] += step * z[unit];
      change[word * ROW + UNITS] += 16 * step;
    }
  }
  return change;
}

/* Adds the change to each row, with the draws of one seed. */
static void add_eight_bit_step(const Problem *problem, int seed, double *change) {
  g_autoptr(OutputLayer) layer = output_layer_create((Range){0, problem->words}, STRIDE);
  for (int word = 0; word < problem->words; word++) {
    memcpy(word_weights(layer, word), problem->rows + word * ROW, UNITS * sizeof(float));
    word_thresholds(layer, word)->threshold = -problem->rows[word * ROW + UNITS];
  }
  Label labels[STATES];
  g_autofree Coarse *states = memory_aligned(GROUP_STATES * coarse_bytes(STRIDE));
  for (int row = 0; row < STATES; row++) {
    labels[row] = label_of(row);
    coarse_kernels()->round(coarse_row(states, row, STRIDE), problem->states + row * STRIDE,
                            STRIDE);
  }
  int soundalikes[SET_WORDS * SOUNDALIKES];
  for (int i = 0; i < SET_WORDS * SOUNDALIKES; i++) soundalikes[i] = i % 100; /* some overlap */
  const CohortNetwork network = {.run = &(Run){.comm = MPI_COMM_SELF, .key = {seed, 0}},
                                 .vocabulary = &(Vocabulary){.word_count = problem->words},
                                 .layer = layer};
  Descent *descent =
      descent_create(&network, descent_samples(problem->words) ? soundalikes : NULL, UNITS);
  descent_learn(descent, (Examples){0, STATES, labels, states}, RATE);
  descent_destroy(descent);
  for (int word = 0; word < problem->words; word++) {
    const float *before = problem->rows + word * ROW;
    for (int unit = 0; unit < UNITS; unit++)
      change[word * ROW + unit] += word_weights(layer, word)[unit] - before[unit];
    change[word * ROW + UNITS] += -word_thresholds(layer, word)->threshold - before[UNITS];
  }
}

/* The length of the mean step's error, over that of the plain step. */
static double relative_error(int words, int seeds) {
  g_auto(Problem) problem = problem_create(words);
  g_autofree double *plain = plain_step(&problem);
  g_autofree double *sum = g_new0(double, (size_t)words *ROW);
  for (int seed = 0; seed < seeds; seed++) add_eight_bit_step(&problem, seed, sum);
  double error = 0, square = 0;
  for (int at = 0; at < words * ROW; at++) {
    error += pow(sum[at] / seeds - plain[at], 2);
    square += pow(plain[at], 2);
  }
  return sqrt(error / square);
}

TEST(one_step_is_the_plain_one_where_terms_are_large) {
  for (int set = 0; next_kernels(&set);) assert_near(relative_error(SET_WORDS, 1), 0, 0.03);
}

TEST(small_terms_are_right_on_average) { assert_near(relative_error(200, 200), 0, 0.03); }

TEST(a_sample_of_a_large_lexicon_is_right_on_average) {
  assert_near(relative_error(2000, 200), 0, 0.06);
}

TEST(every_kernel_set_takes_the_same_step) {
  enum { WORDS = 200 };
  g_auto(Problem) problem = problem_create(WORDS);
  g_autofree double *portable = NULL;
  for (int set = 0; next_kernels(&set);) {
    g_autofree double *change = g_new0(double, WORDS *ROW);
    add_eight_bit_step(&problem, 0, change);
    if (!portable) portable = g_memdup2(change, sizeof(double) * WORDS * ROW);
    assert_memory_equal(change, portable, sizeof(double) * WORDS * ROW);
  }
}

static Status carry_on(void *context G_GNUC_UNUSED) { return PERCEPT_OK; }

/* The states vary mostly along one direction, as a field's do along a few. */
TEST(whitening_in_bytes_whitens_and_is_the_map_that_is_folded) {
  enum { SAMPLE = 60 * GROUP_STATES };
  Random random = seeded(1);
  g_autofree float *sample = random_floats(&random, SAMPLE * STRIDE, 0.2);
  for (float *row = sample; row < sample + SAMPLE * STRIDE; row += STRIDE) {
    const float common = (float)random_uniform(&random);
    for (int unit = 0; unit < STRIDE; unit++) row[unit] = unit < UNITS ? row[unit] + common : 0;
  }
  const StateSource source = state_source_of(sample, SAMPLE, UNITS, STRIDE);
  g_autoptr(Topology) topology = topology_create(MPI_COMM_SELF);
  for (int set = 0; next_kernels(&set);) {
    g_autoptr(Whitening) exact = NULL;
    assert_ok(whitening_create(topology, &source, &exact));
    assert_ok(whitening_factorise(exact, &source, 0, (Interlude){carry_on}));
    ByteWhitening *whitening = byte_whitening_create(exact);
    g_autofree Coarse *rows = memory_aligned(GROUP_STATES * coarse_bytes(STRIDE));
    g_autofree float *group = aligned_new(float, GROUP_STATES *STRIDE);
    double covariance[UNITS][UNITS] = {{0}}, error = 0;
    for (float *first = sample; first < sample + SAMPLE * STRIDE; first += GROUP_STATES * STRIDE) {
      memcpy(group, first, GROUP_STATES * STRIDE * sizeof(float));
      byte_whitening_apply(whitening, group, GROUP_STATES, rows);
      memcpy(group, first, GROUP_STATES * STRIDE * sizeof(float));
      whitening_apply(exact, group, GROUP_STATES);
      for (int s = 0; s < GROUP_STATES; s++) {
        const Coarse *row = coarse_row(rows, s, STRIDE);
        for (int i = 0; i < UNITS; i++) {
          const double z = (double)row->scale.step * row->codes[i];
          error += pow(z - group[s * STRIDE + i], 2) / SAMPLE / UNITS;
          for (int j = 0; j < UNITS; j++)
            covariance[i][j] += z * row->scale.step * row->codes[j] / SAMPLE;
        }
      }
    }
    byte_whitening_destroy(whitening);
    assert_near(sqrt(error), 0, 0.03);
    for (int i = 0; i < UNITS; i++)
      for (int j = 0; j < UNITS; j++) assert_near(covariance[i][j], i == j, 0.1);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_step_is_the_plain_one_where_terms_are_large),
      cmocka_unit_test(small_terms_are_right_on_average),
      cmocka_unit_test(a_sample_of_a_large_lexicon_is_right_on_average),
      cmocka_unit_test(every_kernel_set_takes_the_same_step),
      cmocka_unit_test(whitening_in_bytes_whitens_and_is_the_map_that_is_folded)};
  start_mpi();
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  finish_mpi();
  return failed;
}
