/* Whitening against its definition, on as many ranks as it is started with. */
#include "check.h"
#include "linalg/whitening.h"
#include "with_mpi.h"

/* Three blocks of the factorisation, the last of them short. */
enum { UNITS = 2100, STRIDE = 2112, STATES = 48, PROBES = 3 };
static const double RIDGE = 0.5;

static Status count_down(void *left) { return (*(int *)left)-- ? PERCEPT_OK : PERCEPT_STOPPED; }

static float *random_states(void) {
  Random random = seeded(1);
  return random_floats(&random, (size_t)STATES * STRIDE, 1);
}

/* inverse(L) x */
static void whiten(const Whitening *whitening, const double *x, double *z) {
  const float *factor = whitening->factor->data;
  for (int i = 0; i < UNITS; i++) z[i] = 0;
  for (size_t j = 0; j < UNITS; j++)
    for (int i = 0; i < UNITS; i++) z[i] += factor[j * UNITS + i] * x[j];
}

/* With C the covariance plus its ridge, inverse(L) C inverse(L)' must leave any vector alone. */
TEST(the_whitened_covariance_is_the_identity) {
  g_autofree float *states = random_states();
  g_autoptr(Topology) topology = topology_create(MPI_COMM_WORLD);
  g_autoptr(Whitening) whitening = NULL;
  const StateSource source = state_source_of(states, STATES, UNITS, STRIDE);
  const Interlude never_stop = {count_down, &(int){-1}};
  assert_ok(whitening_create(topology, &source, &whitening));
  assert_ok(whitening_factorise(whitening, &source, RIDGE, never_stop));

  static double centred[STATES][UNITS], product[UNITS], back[UNITS];
  double variance = 0;
  for (int u = 0; u < UNITS; u++) {
    double mean = 0;
    for (int s = 0; s < STATES; s++) mean += states[s * STRIDE + u] / (double)STATES;
    for (int s = 0; s < STATES; s++) {
      centred[s][u] = states[s * STRIDE + u] - mean;
      variance += centred[s][u] * centred[s][u] / STATES / UNITS;
    }
  }
  for (int probe = 0; probe < PROBES; probe++) {
    Random random = seeded(2 + probe);
    g_autofree float *vector = random_floats(&random, STRIDE, 1);
    g_autofree float *folded = g_memdup2(vector, STRIDE * sizeof(float));
    whitening_fold(whitening, folded, 1);
    for (int u = 0; u < UNITS; u++) product[u] = RIDGE * variance * folded[u];
    for (int s = 0; s < STATES; s++) {
      double dot = 0;
      for (int u = 0; u < UNITS; u++) dot += centred[s][u] * folded[u];
      for (int u = 0; u < UNITS; u++) product[u] += centred[s][u] * dot / STATES;
    }
    whiten(whitening, product, back);
    for (int u = 0; u < UNITS; u++) assert_near(back[u], vector[u], 1e-3);
  }
  whiten(whitening, centred[STATES - 1], back);
  whitening_apply(whitening, states, STATES);
  const float *last = states + (size_t)(STATES - 1) * STRIDE;
  for (int u = 0; u < UNITS; u++) assert_near(last[u], back[u], 1e-3);
}

TEST(a_stop_interrupts_the_factorisation) {
  g_autofree float *states = random_states();
  g_autoptr(Topology) topology = topology_create(MPI_COMM_WORLD);
  g_autoptr(Whitening) whitening = NULL;
  const StateSource source = state_source_of(states, STATES, UNITS, STRIDE);
  assert_ok(whitening_create(topology, &source, &whitening));
  /* The covariance of so few states takes one panel, so the third interlude comes after it. */
  const Interlude stop_third = {count_down, &(int){2}};
  assert_int_equal(whitening_factorise(whitening, &source, RIDGE, stop_third), PERCEPT_STOPPED);
  assert_true(*(const float *)whitening->factor->data == 0);
}

TEST(a_rank_may_drop_shared_rows_without_the_others) {
  g_autoptr(Topology) topology = topology_create(MPI_COMM_WORLD);
  g_autoptr(SharedRows) rows = NULL;
  assert_ok(shared_rows_create(topology, 1, sizeof(int), &rows));
  const bool first = comm_rank(MPI_COMM_WORLD) == 0;
  if (first) *(int *)rows->data = 7;
  shared_rows_publish(rows, (Range){0, first});
  if (first) g_clear_pointer(&rows, shared_rows_destroy);
  MPI_Barrier(MPI_COMM_WORLD);
  if (!first) assert_int_equal(*(int *)rows->data, 7);
}

int main(void) {
  start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_whitened_covariance_is_the_identity),
      cmocka_unit_test(a_stop_interrupts_the_factorisation),
      cmocka_unit_test(a_rank_may_drop_shared_rows_without_the_others)};
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  finish_mpi();
  return failed;
}
