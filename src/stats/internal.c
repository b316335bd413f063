/* Runs that lack the same items form a group. Between two groups, the sum of r over all pairs is
   the product of the groups' summed standard scores, which takes linear time. Runs whose pattern
   is rare are paired directly, a tile at a time. */
#include "stats/internal.h"

#include <gsl/gsl_cdf.h>

#include "base/comm.h"
#include "linalg/blas.h"
#include "stats/pairwise.h"

enum { SMALLEST_GROUP = 16, TILE = 96 };

/* For each run, over its valid pairs. */
typedef struct {
  double *sums, *counts;
} Totals;

/* Lists the runs that could be in a pair: those of the groups, group by group, then the rest. */
static GArray *order_by_pattern(const double *times, int runs, int items, GArray *groups) {
  g_autoptr(GHashTable) patterns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autofree char *pattern = g_malloc0(items + 1);
  for (int run = 0; run < runs; run++) {
    int present = 0;
    for (int i = 0; i < items; i++) {
      pattern[i] = isnan(times[(size_t)run * items + i]) ? '-' : '+';
      present += pattern[i] == '+';
    }
    if (present < FEWEST_ITEMS) continue;
    GArray *list = g_hash_table_lookup(patterns, pattern);
    if (!list) {
      g_ptr_array_add(lists, list = g_array_new(FALSE, FALSE, sizeof(int)));
      g_hash_table_insert(patterns, g_strdup(pattern), list);
    }
    g_array_append_val(list, run);
  }
  GArray *order = g_array_new(FALSE, FALSE, sizeof(int));
  for (int rare = 0; rare < 2; rare++)
    for (guint i = 0; i < lists->len; i++) {
      const GArray *list = lists->pdata[i];
      const Range group = {(int)order->len, (int)list->len};
      if ((group.count < SMALLEST_GROUP) != rare) continue;
      if (!rare) g_array_append_val(groups, group);
      g_array_append_vals(order, list->data, list->len);
    }
  return order;
}

/* A group's runs standardised over the items in `mask`. */
typedef struct {
  Range runs;
  double *scales, *total; /* a scale is 0 for a run without variance */
  int valid;
} Scores;

static void standardise(const Operands *o, const double *mask, Scores *scores) {
  const int items = o->items;
  double n = 0, offset = 0, *restrict total = scores->total;
  for (int i = 0; i < items; i++) n += mask[i], total[i] = 0;
  scores->valid = 0;
  for (int r = 0; r < scores->runs.count; r++) {
    const double *restrict x = o->values + (size_t)(scores->runs.first + r) * items;
    double sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
    for (int i = 0; i < items; i++) sum += x[i] * mask[i], squares += x[i] * x[i] * mask[i];
    const double spread = pair_spread(n, sum, squares);
    const double scale = scores->scales[r] = isnan(spread) ? 0 : sqrt(n / spread);
    if (scale == 0) continue;
    for (int i = 0; i < items; i++) total[i] += scale * x[i];
    offset += scale * sum / n;
    scores->valid++;
  }
  for (int i = 0; i < items; i++) total[i] = (total[i] - offset) * mask[i];
}

static void credit(const Operands *o, const Scores *own, const Scores *other, Totals totals) {
  const bool same = own == other; /* a run is not paired with itself */
  for (int r = 0; r < own->runs.count; r++) {
    if (own->scales[r] == 0) continue;
    const double *x = o->values + (size_t)(own->runs.first + r) * o->items;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < o->items; i++) sum += x[i] * other->total[i];
    totals.sums[own->runs.first + r] += own->scales[r] * sum - same;
    totals.counts[own->runs.first + r] += other->valid - same;
  }
}

static void pair_groups(const Operands *o, const GArray *groups, Totals totals) {
  const size_t items = o->items;
  g_autofree double *mask = g_new0(double, 3 * items + 2 * (size_t)o->runs);
  Scores a = {.total = mask + items, .scales = mask + 3 * items};
  Scores b = {.total = a.total + items, .scales = a.scales + o->runs};
  for (guint i = 0; i < groups->len; i++)
    for (guint j = 0; j <= i; j++) {
      a.runs = g_array_index(groups, Range, i), b.runs = g_array_index(groups, Range, j);
      for (size_t k = 0; k < items; k++)
        mask[k] = o->present[a.runs.first * items + k] * o->present[b.runs.first * items + k];
      standardise(o, mask, &a);
      if (i != j) standardise(o, mask, &b);
      credit(o, &a, i == j ? &a : &b, totals);
      if (i != j) credit(o, &b, &a, totals);
    }
}

/* Each row's run is paired with the columns' runs that come before it. */
static void pair_tile(const Operands *o, Range rows, Range columns, double *const *sums,
                      Totals totals) {
  for (int s = 0; s < PAIR_SUMS; s++)
    blas_dots_double(rows.count, columns.count, o->items,
                     first_operand(o, s) + (size_t)rows.first * o->items,
                     second_operand(o, s) + (size_t)columns.first * o->items, sums[s]);
  pair_correlations(sums, (size_t)rows.count * columns.count, sums[0]);
  for (int i = 0; i < rows.count; i++) {
    const double *r = sums[0] + (size_t)i * columns.count;
    const int end = MIN(columns.count, rows.first + i - columns.first);
    double sum = 0, count = 0;
#pragma omp simd reduction(+ : sum, count)
    for (int j = 0; j < end; j++) {
      const double valid = isnan(r[j]) ? 0 : 1, value = isnan(r[j]) ? 0 : r[j];
      sum += value, count += valid;
      totals.sums[columns.first + j] += value, totals.counts[columns.first + j] += valid;
    }
    totals.sums[rows.first + i] += sum, totals.counts[rows.first + i] += count;
  }
}

static void pair_directly(const Operands *o, int first, Totals totals) {
  const size_t area = (size_t)MIN(TILE, o->runs) * MIN(TILE, o->runs);
  g_autofree double *memory = g_new(double, PAIR_SUMS *area + 1);
  double *sums[PAIR_SUMS];
  for (int s = 0; s < PAIR_SUMS; s++) sums[s] = memory + s * area;
  for (int row = first; row < o->runs; row += TILE) {
    const Range rows = {row, MIN(TILE, o->runs - row)};
    for (int column = 0; column < row + rows.count; column += TILE)
      pair_tile(o, rows, (Range){column, MIN(TILE, row + rows.count - column)}, sums, totals);
  }
}

/* Leaves out one run at a time, so that no run ever meets itself. The interval is symmetric in
   Fisher's z, where the estimate is nearer normal. */
static void add_interval(Internal *result, Totals totals, int runs) {
  const int n = result->usable_runs;
  g_autofree double *without = g_new(double, runs + 1);
  for (int run = 0; run < runs; run++)
    without[run] =
        totals.counts[run] > 0 && totals.counts[run] < result->pairs
            ? (result->r * result->pairs - totals.sums[run]) / (result->pairs - totals.counts[run])
            : NAN;
  const Spread spread = spread_of(without, runs, 1);
  if (n < 3 || spread.n < n) return;
  const double error = spread.deviation * (n - 1) / sqrt(n), slope = 1 - result->r * result->r;
  const double reach = slope > 1e-12 ? gsl_cdf_tdist_Qinv(0.025, n - 1) * error / slope : 0;
  result->low = tanh(atanh(result->r) - reach), result->high = tanh(atanh(result->r) + reach);
}

Internal internal_correlation(const double *times, int runs, int items) {
  g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Range));
  g_autoptr(GArray) order = order_by_pattern(times, runs, items, groups);
  g_auto(Operands) operands = operands_create(times, (int *)order->data, (int)order->len, items);
  g_autofree double *memory = g_new0(double, 2 * (size_t)order->len + 1);
  const Totals totals = {memory, memory + order->len};
  int grouped = 0;
  for (guint g = 0; g < groups->len; g++) grouped += g_array_index(groups, Range, g).count;
  pair_groups(&operands, groups, totals);
  pair_directly(&operands, grouped, totals);

  Internal result = {NAN, NAN, NAN, 0, 0, 0};
  double sum = 0;
  for (guint run = 0; run < order->len; run++) {
    sum += totals.sums[run] / 2, result.pairs += totals.counts[run] / 2;
    result.usable_runs += totals.counts[run] > 0;
  }
  result.excluded_pairs = runs * (runs - 1.0) / 2 - result.pairs;
  if (result.pairs > 0) result.r = CLAMP(sum / result.pairs, -1, 1);
  add_interval(&result, totals, (int)order->len);
  return result;
}

double ensemble_reliability(double r, double runs) {
  return r > 0 ? runs * r / (1 + (runs - 1) * r) : NAN;
}

double runs_to_stabilise(double r) {
  const double goal = 0.95;
  return r > 0 ? fmax(1, ceil(goal * (1 - r) / (r * (1 - goal)))) : NAN;
}
