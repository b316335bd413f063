/* The softmax's eight-bit step, against the equations of descent.h in double precision. */
#include "check.h"
#include "cohort/learning/softmax/descent.h"
#include "with_mpi.h"

/* The stride ends in half a run of 16-bit sums, and the states fill no whole vector. */
enum { UNITS = 45, STRIDE = 48, STATES = 37, SET_WORDS = 3, ROW = UNITS + 1 };
static const double RATE = 0.5;

/* One batch: each state is passed by one to three tokens of one of the first words. */
typedef struct {
  int words;
  float *states;
  float *rows; /* for each word: its weights, then its bias */
} Problem;

static Label label_of(int row) { return (Label){row, row % SET_WORDS, 1 + row / 5 % 3}; }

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
      const double term = label.tokens * ((word == label.word) - odds[word] / total);
      const double step = RATE * fmin(1, 2.0 / label.tokens) * term / fmax(square, UNITS);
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
  g_auto(TokenSet) set = {.words = g_array_new(FALSE, FALSE, sizeof(int)),
                          .steps = steps_create(),
                          .labels = g_array_new(FALSE, FALSE, sizeof(Label))};
  g_autofree Coarse *states = memory_aligned(STATES * coarse_bytes(STRIDE));
  for (int word = 0; word < SET_WORDS; word++) g_array_append_val(set.words, word);
  for (int row = 0; row < STATES; row++) {
    const Label label = label_of(row);
    steps_add(set.steps, AT_REST, (Sound){0});
    g_array_append_val(set.labels, label);
    coarse_kernels()->round(coarse_row(states, row, STRIDE), problem->states + row * STRIDE,
                            STRIDE);
  }
  g_autoptr(Descent) descent =
      descent_create(MPI_COMM_SELF, (RunKey){seed, 0}, problem->words, UNITS, layer);
  descent_learn(descent, &set, states, RATE);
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
  assert_near(relative_error(9000, 30), 0, 0.06);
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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_step_is_the_plain_one_where_terms_are_large),
      cmocka_unit_test(small_terms_are_right_on_average),
      cmocka_unit_test(a_sample_of_a_large_lexicon_is_right_on_average),
      cmocka_unit_test(every_kernel_set_takes_the_same_step)};
  start_mpi();
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  finish_mpi();
  return failed;
}
