/* Settling against a direct two-dimensional convolution, and the screen against exact scores. */
#include "check.h"
#include "cohort/cohort.h"
#include "cohort/field/patterns.h"
#include "cohort/input/sequences.h"
#include "cohort/learning/margin/rivals.h"
#include "cohort/network/screen.h"
#include "study/design.h"
#include "with_mpi.h"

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
      sum += tap * a[(y + dy + 4 * side) % side * side + (x + dx + 4 * side) % side];
      total += tap;
    }
  return sum / total;
}

/* What the other units and the bias give to a unit. */
static double drive(const Parameters *p, const double *a, int unit) {
  const int side = parameter_int(p, "field_size");
  const int y = unit / side, x = unit % side;
  return parameter_real(p, "excitation") *
             blurred(a, side, y, x, parameter_real(p, "excitation_width")) -
         parameter_real(p, "inhibition") *
             blurred(a, side, y, x, parameter_real(p, "inhibition_width")) +
         parameter_real(p, "field_bias");
}

static void assert_equilibrium(const Parameters *p, const float *state, int units) {
  g_autofree double *a = g_new0(double, units);
  int active = 0;
  for (int i = 0; i < units; i++) {
    a[i] = fmin(1, state[i] / (1 - state[i]));
    active += state[i] > 0;
  }
  assert_in_range(active, 1, units - 1);
  for (int i = 0; i < units; i++)
    assert_near(state[i] / (1 - state[i]), fmax(drive(p, a, i), 0), 5e-4);
}

/* The manual's rule, in double precision. */
static void settle_plainly(const Parameters *p, double *u, int units) {
  g_autofree double *a = g_new0(double, units);
  for (double largest = 1; largest >= parameter_real(p, "settle_tolerance");) {
    largest = 0;
    for (int i = 0; i < units; i++) a[i] = CLAMP(u[i], 0, 1);
    for (int i = 0; i < units; i++) {
      const double bracket = drive(p, a, i) - u[i];
      u[i] += parameter_real(p, "settle_rate") * bracket;
      largest = fmax(largest, fabs(bracket));
    }
  }
}

/* A field has many equilibria, so reaching some one of them is not enough. */
TEST(a_mixture_settles_where_the_plain_rule_does) {
  enum { PHONES = 3 };
  g_autoptr(Study) study = field_study("13", NULL);
  const Parameters parameters = design_parameters(study, 0);
  const FieldOptions options = cohort_options(&parameters).field;
  const char *const phones[] = {"B", "P", "D", NULL};
  const char *const sounds[] = {"P", "B+P:0.3", "D:0.5+B+P"};
  const double shares[][PHONES] = {{0, 1, 0}, {0.7, 0.3, 0}, {0.25, 0.25, 0.5}};
  g_auto(Sequences) sequences = sequences_create(phones);
  for (int s = 0; s < (int)G_N_ELEMENTS(sounds); s++) {
    g_autoptr(Field) field = field_create(&options, PHONES);
    patterns_draw(field, phones, &(Features){0}, &options, (RunKey){.seed = s});
    g_autofree float *settled = aligned_new(float, field->stride);
    g_autofree double *u = g_new0(double, field->units);
    for (int i = 0; i < field->units; i++) {
      u[i] = field->resting[i];
      for (int p = 0; p < PHONES; p++)
        u[i] += shares[s][p] * field->input_weights[p * field->stride + i];
    }
    settle_plainly(&parameters, u, field->units);
    assert_ok(sequences_read(&sequences, sounds[s]));
    field_present(field, sound_at(&sequences, s), NULL, settled);
    assert_int_equal(field_settle(field, settled, 1), 0);
    for (int i = 0; i < field->units; i++)
      assert_near(settled[i], fmax(u[i], 0) / (1 + fmax(u[i], 0)), 1e-3);
  }
}

TEST(states_are_equilibria_whatever_their_batch_or_kernel_set) {
  enum { STATES = 19 };
  const char *shapes[][2] = {{"8", NULL},  {"19", NULL},  {"32", NULL},
                             {"9", "2.8"}, {"22", "1.2"}, {"8", "6"}};
  for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
    g_autoptr(Study) study = field_study(shapes[s][0], shapes[s][1]);
    const Parameters parameters = design_parameters(study, 0);
    const FieldOptions options = cohort_options(&parameters).field;
    g_autoptr(Field) field = field_create(&options, 0);
    const size_t stride = field->stride;
    g_autofree double *unit_0 = g_new0(double, field->units);
    unit_0[0] = 1;
    for (int i = 0; i < field->units; i++)
      assert_near(field_lateral_weight(field, i), drive(&parameters, unit_0, i), 1e-5);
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
      assert_equilibrium(&parameters, alone, field->units);
    }
  }
}

enum { ROWS = 293, WORDS = 163, WIDTH = 368 };

TEST(packed_states_keep_their_bits) {
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(set);
    g_autofree float *exact = random_floats(&random, ROWS * WIDTH, 0.999);
    size_t zeros = 0;
    for (int i = 0; i < ROWS * WIDTH; i++) {
      /* From a row with no zero to one with nothing else. */
      exact[i] = random_below(&random, ROWS - 1) < i / WIDTH ? 0 : fabsf(exact[i]);
      zeros += exact[i] == 0;
    }
    const Field field = {.units = WIDTH, .stride = WIDTH, .resting = exact};
    g_autoptr(Topology) topology = topology_create(MPI_COMM_SELF);
    g_autoptr(States) states = NULL;
    assert_ok(states_create(topology, &field, ROWS, &states));
    states_append(states, exact, 7);
    states_append(states, exact + 7 * WIDTH, ROWS - 7);
    for (int row = 0; row < ROWS; row++)
      assert_memory_equal(states_row(states, row), exact + row * WIDTH, WIDTH * sizeof(float));
    assert_int_equal(states->packed->used_bytes, 4 * (ROWS * WIDTH - zeros) + 48 * ROWS);

    states->count = 0;
    states_append(states, exact + WIDTH, ROWS - 1);
    states_append(states, exact, 1);
    assert_memory_equal(states_row(states, ROWS - 1), exact, WIDTH * sizeof(float));
  }
}

static void mark(Pair pair, void *active) { ((bool(*)[WORDS])active)[pair.row][pair.word] = true; }

/* Thresholds sit a hair from real scores, where eight bits alone would err. */
TEST(screened_verdicts_are_exact) {
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(set);
    g_autofree float *exact = random_floats(&random, ROWS * WIDTH, 0.999);
    for (int i = 0; i < ROWS * WIDTH; i++) exact[i] = MAX(exact[i], 0);
    const Field field = {.units = WIDTH, .stride = WIDTH, .resting = exact};
    g_autoptr(Topology) topology = topology_create(MPI_COMM_SELF);
    g_autoptr(States) states = NULL;
    assert_ok(states_create(topology, &field, ROWS, &states));
    states_append(states, exact, ROWS);
    g_autoptr(OutputLayer) layer = output_layer_create((Range){0, WORDS}, WIDTH);
    for (int word = 1; word < WORDS; word++) {
      for (int i = 0; i < WIDTH; i++)
        word_weights(layer, word)[i] =
            (float)(pow(10, word % 7 - 3) * (random_uniform(&random) - 0.5));
      layer->thresholds[word].threshold =
          nextafterf((float)word_score(layer, word, exact + word * WIDTH), word % 2 ? 1e9F : -1e9F);
    }
    bool active[ROWS][WORDS] = {{false}};
    const Run run = {.host = host_alone()};
    Stages stages = stages_start(&run, NULL);
    assert_ok(layer_search(layer, (Search){states, {0, ROWS}, mark, active}, &stages));
    for (int row = 0; row < ROWS; row++)
      for (int word = 0; word < WORDS; word++) {
        long double score = 0;
        for (int i = 0; i < WIDTH; i++)
          score += (long double)exact[row * WIDTH + i] * word_weights(layer, word)[i];
        assert_int_equal(active[row][word], score > layer->thresholds[word].threshold);
      }
  }
}

/* Full states meet weights of one sign, which is the worst case for sums in 16 bits. */
TEST(every_estimate_is_within_its_slack) {
  for (int set = 0; next_kernels(&set);) {
    Random random = seeded(set);
    g_autofree float *exact = random_floats(&random, ROWS * WIDTH, 0.999);
    for (int i = 0; i < ROWS * WIDTH; i++) exact[i] = i < WIDTH ? 0.9999F : MAX(exact[i], 0);
    const Field field = {.units = WIDTH, .stride = WIDTH, .resting = exact + WIDTH};
    g_autoptr(Topology) topology = topology_create(MPI_COMM_SELF);
    g_autoptr(States) states = NULL;
    assert_ok(states_create(topology, &field, ROWS, &states));
    states_append(states, exact, ROWS);
    g_autoptr(OutputLayer) layer = output_layer_create((Range){0, WORDS}, WIDTH);
    int words[WORDS];
    for (int word = 0; word < WORDS; word++) {
      words[word] = word;
      for (int i = 0; i < WIDTH; i++)
        word_weights(layer, word)[i] =
            (float)(word % 3 - 1 + word % 2 * (random_uniform(&random) - 0.5));
    }
    for (Fineness fineness = FINE; fineness <= ROUGH; fineness++) {
      g_autoptr(Screen) screen = screen_create(layer);
      const int count = MIN(WORDS, BLOCK_WORDS), rows = MIN(ROWS, SCREEN_ROWS);
      screen_load(screen, words, count, fineness);
      for (int slot = 0; slot < count; slot++) screen->cutoffs[slot] = INT_MIN;
      const Hit *hits = NULL;
      assert_int_equal(screen_range(screen, states, (Range){0, rows}, &hits), rows * count);
      for (const Hit *hit = hits; hit < hits + rows * count; hit++)
        assert_near(screen_estimate(screen, states, hit->word, hit->sum),
                    word_score(layer, hit->word, exact + hit->row * WIDTH),
                    screen_slack(screen, states, hit->word) + 1e-12);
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
      cmocka_unit_test(a_mixture_settles_where_the_plain_rule_does),
      cmocka_unit_test(packed_states_keep_their_bits),
      cmocka_unit_test(screened_verdicts_are_exact),
      cmocka_unit_test(every_estimate_is_within_its_slack),
      cmocka_unit_test(rivals_keep_every_sum_above_their_cutoff)};
  (void)kernels_select("portable");
  start_mpi();
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  finish_mpi();
  return failed;
}
