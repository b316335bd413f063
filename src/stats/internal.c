#include "stats/internal.h"

#include "stats/interval.h"
#include "stats/pair_totals.h"

/* Shorter work is not worth waking the other ranks for. */
static const double SECONDS_TO_SHARE = 0.005;

static bool is_alone(MPI_Comm helpers) {
  return helpers == MPI_COMM_NULL || comm_size(helpers) == 1;
}

static void broadcast_array(MPI_Comm comm, GArray *array) {
  guint length = array->len;
  MPI_Bcast(&length, 1, MPI_UNSIGNED, 0, comm);
  g_array_set_size(array, length);
  MPI_Datatype element = MPI_DATATYPE_NULL;
  MPI_Type_contiguous((int)g_array_get_element_size(array), MPI_BYTE, &element);
  MPI_Type_commit(&element);
  MPI_Bcast(array->data, narrow(length), element, 0, comm);
  MPI_Type_free(&element);
}

void run_values_broadcast(MPI_Comm comm, RunValues *values) {
  MPI_Bcast(&values->item_count, 1, MPI_INT, 0, comm);
  broadcast_array(comm, values->starts);
  broadcast_array(comm, values->items);
  broadcast_array(comm, values->values);
}

/* Collective: whether the first rank has work for the others. */
static bool call_helpers(MPI_Comm helpers, int has_work) {
  comm_rest(helpers);
  MPI_Bcast(&has_work, 1, MPI_INT, 0, helpers);
  return has_work;
}

/* Each run's sum of r, and then each run's count of pairs. Collective unless `comm` is null. */
static double *pair_all(const Pairing *pairing, MPI_Comm comm) {
  const bool shared = comm != MPI_COMM_NULL;
  if (shared) run_values_broadcast(comm, pairing->runs);
  if (shared) broadcast_array(comm, pairing->groups);
  const size_t runs = run_count(pairing->runs);
  double *totals = g_new0(double, 2 * runs + 1);
  pairing_add_part(pairing, shared ? comm_rank(comm) : 0, shared ? comm_size(comm) : 1,
                   (PairTotals){totals, totals + runs});
  if (shared) comm_reduce(comm, totals, 2 * runs, MPI_DOUBLE, MPI_SUM);
  return totals;
}

void internal_help(MPI_Comm helpers) {
  while (call_helpers(helpers, false)) {
    g_auto(Pairing) pairing = {run_values_create(), g_array_new(FALSE, FALSE, sizeof(Range))};
    g_free(pair_all(&pairing, helpers));
  }
}

void internal_dismiss(MPI_Comm helpers) {
  if (!is_alone(helpers)) call_helpers(helpers, false);
}

Internal internal_of(const RunValues *values, MPI_Comm helpers) {
  g_auto(Pairing) pairing = pairing_create(values);
  const bool shared = !is_alone(helpers) && pairing_seconds(&pairing) > SECONDS_TO_SHARE;
  if (shared) call_helpers(helpers, true);
  const int runs = run_count(pairing.runs);
  g_autofree double *sums = pair_all(&pairing, shared ? helpers : MPI_COMM_NULL);
  const double *counts = sums + runs;

  double sum = 0, pairs = 0;
  for (int run = 0; run < runs; run++) {
    sum += sums[run] / 2;
    pairs += counts[run] / 2;
  }
  /* Leaving out whole runs, unlike a bootstrap, never lets a run meet itself. */
  g_autofree double *without = g_new(double, runs + 1);
  int usable = 0;
  for (int run = 0; run < runs; run++)
    if (counts[run] > 0)
      without[usable++] = counts[run] < pairs ? (sum - sums[run]) / (pairs - counts[run]) : NAN;
  const Interval r =
      jackknife_correlation(pairs > 0 ? CLAMP(sum / pairs, -1, 1) : NAN, without, usable);
  const double possible = run_count(values) * (run_count(values) - 1.0) / 2;
  return (Internal){.r = r.value,
                    .low = r.low,
                    .high = r.high,
                    .pairs = pairs,
                    .excluded_pairs = possible - pairs};
}

Internal internal_correlation(const double *times, int runs, int items) {
  g_autoptr(RunValues) values = run_values_from_dense(times, runs, items);
  return internal_of(values, MPI_COMM_NULL);
}
