/* Between two groups, the sum of r over all pairs is the product of the groups' summed standard
   scores, which takes linear time. Runs whose set of items is rare are paired directly. */
#include "stats/pair_totals.h"

#include "base/comm.h"
#include "base/memory.h"
#include "base/random.h"
#include "stats/vector/pairs.h"

enum { SMALLEST_GROUP = 64 };

/* A hash of the set of a run's items. */
typedef struct {
  uint64_t hash;
  int count, run;
} Pattern;

/* Runs of one length come together, so that the processor predicts where each ends. */
static int by_pattern(const void *one, const void *other) {
  const Pattern *a = one, *b = other;
  if (a->count != b->count) return a->count - b->count;
  if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
  return a->run - b->run;
}

static GArray *sorted_patterns(const RunValues *values) {
  GArray *patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
  for (int run = 0; run < run_count(values); run++) {
    const RunEntries entries = run_entries(values, run);
    Pattern pattern = {.count = entries.count, .run = run};
    for (int i = 0; i < entries.count; i++)
      pattern.hash += random_bits(&(Random){entries.items[i]});
    if (entries.count >= FEWEST_ITEMS) g_array_append_val(patterns, pattern);
  }
  g_array_sort(patterns, by_pattern);
  return patterns;
}

/* A run with a good share of the items gets them in order, to read a panel from end to end. */
static void add_in_order(RunValues *runs, RunEntries entries, int items) {
  if (entries.count < items / 16) {
    run_values_add(runs, entries);
    return;
  }
  g_autofree double *dense = g_new(double, items);
  for (int i = 0; i < items; i++) dense[i] = NAN;
  for (int i = 0; i < entries.count; i++) dense[entries.items[i]] = entries.values[i];
  run_values_add(runs, (RunEntries){items, NULL, dense});
}

static void add_centred(RunValues *runs, RunEntries entries, int items) {
  const guint first = runs->values->len;
  add_in_order(runs, entries, items);
  const int count = (int)(runs->values->len - first);
  double *values = &g_array_index(runs->values, double, first);
  double sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  const double mean = sum / count;
  for (int i = 0; i < count; i++) values[i] -= mean;
}

Pairing pairing_create(const RunValues *values) {
  const Pairing self = {run_values_create(), g_array_new(FALSE, FALSE, sizeof(Range))};
  g_autoptr(GArray) sorted = sorted_patterns(values);
  const Pattern *patterns = (const Pattern *)sorted->data;
  for (int rare = 0; rare < 2; rare++)
    for (int first = 0, end = 0; first < (int)sorted->len; first = end) {
      while (end < (int)sorted->len && patterns[end].hash == patterns[first].hash) end++;
      const Range group = {run_count(self.runs), end - first};
      if ((group.count < SMALLEST_GROUP) != rare) continue;
      if (!rare) g_array_append_val(self.groups, group);
      for (int i = first; i < end; i++)
        add_centred(self.runs, run_entries(values, patterns[i].run), values->item_count);
    }
  return self;
}

void pairing_clear(Pairing *self) {
  g_clear_pointer(&self->runs, run_values_destroy);
  g_clear_pointer(&self->groups, g_array_unref);
}

static int grouped_runs(const Pairing *self) {
  if (!self->groups->len) return 0;
  const Range last = g_array_index(self->groups, Range, self->groups->len - 1);
  return last.first + last.count;
}

double pairing_seconds(const Pairing *self) {
  const double rare = run_count(self->runs) - grouped_runs(self);
  return self->runs->values->len * (2e-9 * self->groups->len + 5e-11 * rare);
}

/* A group's runs, standardised over the items that another group has too. */
typedef struct {
  Range runs;
  double *scales; /* for each run; 0 without variance */
  double *total;  /* for each of the group's items */
  int valid;
} Scores;

/* `mask` is 1 for the other group's items, and otherwise 0. */
static void standardise(const RunValues *runs, const double *mask, Scores *scores) {
  const RunEntries pattern = run_entries(runs, scores->runs.first);
  double *total = scores->total, n = 0, offset = 0;
  for (int i = 0; i < pattern.count; i++) {
    n += mask[pattern.items[i]];
    total[pattern.items[i]] = 0;
  }
  scores->valid = 0;
  for (int r = 0; r < scores->runs.count; r++) {
    const RunEntries run = run_entries(runs, scores->runs.first + r);
    double sum = 0, squares = 0;
    for (int i = 0; i < run.count; i++) {
      const double value = run.values[i] * mask[run.items[i]];
      sum += value;
      squares += value * value;
    }
    const double spread = pair_spread(n, sum, squares);
    const double scale = isnan(spread) ? 0 : sqrt(n / spread);
    scores->scales[r] = scale;
    if (scale == 0) continue;
    for (int i = 0; i < run.count; i++) total[run.items[i]] += scale * run.values[i];
    offset += scale * sum / n;
    scores->valid++;
  }
  for (int i = 0; scores->valid && i < pattern.count; i++)
    total[pattern.items[i]] = (total[pattern.items[i]] - offset) * mask[pattern.items[i]];
}

static void credit(const RunValues *runs, const Scores *own, const Scores *other,
                   PairTotals totals) {
  const bool same = own == other; /* a run is not paired with itself */
  for (int r = 0; r < own->runs.count; r++) {
    if (own->scales[r] == 0) continue;
    const RunEntries run = run_entries(runs, own->runs.first + r);
    double sum = 0;
    for (int i = 0; i < run.count; i++) sum += run.values[i] * other->total[run.items[i]];
    totals.sums[own->runs.first + r] += own->scales[r] * sum - same;
    totals.counts[own->runs.first + r] += other->valid - same;
  }
}

static void set_items(const RunValues *runs, int run, double value, double *out, size_t stride) {
  const RunEntries entries = run_entries(runs, run);
  for (int i = 0; i < entries.count; i++) out[entries.items[i] * stride] = value;
}

static void pair_groups(const Pairing *self, int part, int parts, PairTotals totals) {
  const RunValues *runs = self->runs;
  const size_t items = runs->item_count, count = run_count(runs);
  g_autofree double *mask = g_new0(double, 3 * items + 2 * count + 1);
  Scores both[] = {{.total = mask + items, .scales = mask + 3 * items},
                   {.total = mask + 2 * items, .scales = mask + 3 * items + count}};
  for (guint a = 0; a < self->groups->len; a++)
    for (guint b = (a + part) % parts; b <= a; b += parts) {
      const int sides = a == b ? 1 : 2;
      both[0].runs = g_array_index(self->groups, Range, a);
      both[1].runs = g_array_index(self->groups, Range, b);
      for (int s = 0; s < sides; s++) {
        set_items(runs, both[1 - s].runs.first, 1, mask, 1);
        standardise(runs, mask, &both[s]);
        set_items(runs, both[1 - s].runs.first, 0, mask, 1);
      }
      for (int s = 0; s < sides; s++) credit(runs, &both[s], &both[sides - 1 - s], totals);
      for (int s = 0; s < sides; s++) set_items(runs, both[s].runs.first, 0, both[s].total, 1);
    }
}

/* Pairs the members with each other, as they join the panel, and then with every earlier run. */
static void pair_panel(const RunValues *runs, Range members, Panel panel, PairTotals totals) {
  double sums[PANEL_RUNS] = {0}, counts[PANEL_RUNS] = {0};
  const struct PairKernels *kernels = pair_kernels_in(kernel_set);
  const PairTotals own = {sums, counts};
  for (int lane = 0; lane < members.count; lane++) {
    const int run = members.first + lane;
    const RunEntries entries = run_entries(runs, run);
    kernels->correlate_panel(panel, own, sparse_runs(runs), totals, run, run + 1);
    for (int i = 0; i < entries.count; i++)
      panel.values[(size_t)entries.items[i] * PANEL_RUNS + lane] = entries.values[i];
    set_items(runs, run, 1, panel.present + lane, PANEL_RUNS);
  }
  kernels->correlate_panel(panel, own, sparse_runs(runs), totals, 0, members.first);
  for (int lane = 0; lane < members.count; lane++) {
    totals.sums[members.first + lane] += sums[lane];
    totals.counts[members.first + lane] += counts[lane];
    set_items(runs, members.first + lane, 0, panel.present + lane, PANEL_RUNS);
    set_items(runs, members.first + lane, 0, panel.values + lane, PANEL_RUNS);
  }
}

void pairing_add_part(const Pairing *self, int part, int parts, PairTotals totals) {
  pair_groups(self, part, parts, totals);
  const int runs = run_count(self->runs);
  if (grouped_runs(self) == runs) return;
  const size_t room = (size_t)self->runs->item_count * PANEL_RUNS;
  g_autofree double *halves = aligned_new(double, 2 * room + 1);
  const Panel panel = {halves, halves + room};
  for (int first = grouped_runs(self) + part * PANEL_RUNS; first < runs;
       first += parts * PANEL_RUNS)
    pair_panel(self->runs, (Range){first, MIN(PANEL_RUNS, runs - first)}, panel, totals);
}
