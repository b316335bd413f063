/* The runs are split in halves, and the halves' means correlated. The mean r over many splits gives
   a half's ratio of noise to signal, 1 / r - 1. The noise of an item's mean goes as one over its
   runs, which scales that ratio to all the runs: with no value missing, as Spearman and Brown do.
   Cronbach's alpha would be quicker, but is far too low where a few long times decide a mean. */
#include "stats/reliability.h"

#include "base/random.h"
#include "stats/moments.h"

static const double STABLE = 0.95;
/* Runs are first gathered into blocks, which the splits keep whole. */
enum { MOST_BLOCKS = 64, BLOCKS_FOR_EVERY_SPLIT = 10, RANDOM_SPLITS = 200, DRAW_SPLITS = 0 };

typedef struct {
  uint64_t hash;
  int run;
} Lot;

static int by_hash(const void *one, const void *other) {
  const Lot *a = one, *b = other;
  if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
  return a->run - b->run;
}

/* The runs with a value, shuffled by their values, so that the order of an input does not matter.
 */
static GArray *shuffled_runs(const RunValues *values) {
  GArray *lots = g_array_new(FALSE, FALSE, sizeof(Lot));
  for (int run = 0; run < run_count(values); run++) {
    const RunEntries entries = run_entries(values, run);
    Lot lot = {0, run};
    for (int i = 0; i < entries.count; i++) {
      Random mixer;
      memcpy(&mixer.state, &entries.values[i], sizeof mixer.state);
      lot.hash += random_bits(&mixer);
    }
    if (entries.count) g_array_append_val(lots, lot);
  }
  g_array_sort(lots, by_hash);
  return lots;
}

typedef struct {
  int items;
  RunValues *sums, *counts; /* a row for each block; sums are about the grand mean */
  double *sum, *count;      /* for each item, over all blocks */
} Blocks;

static void blocks_clear(Blocks *blocks) {
  run_values_destroy(blocks->sums);
  run_values_destroy(blocks->counts);
  g_free(blocks->sum);
  g_free(blocks->count);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blocks, blocks_clear)

static Blocks gather_blocks(const RunValues *values, const GArray *lots) {
  const int items = values->item_count, count = MIN(MOST_BLOCKS, (int)lots->len);
  const double origin = spread_of(sparse_runs(values).values, (int)values->values->len, 1).mean;
  const Blocks blocks = {.items = items,
                         .sums = run_values_create(),
                         .counts = run_values_create(),
                         .sum = g_new0(double, items + 1),
                         .count = g_new0(double, items + 1)};
  for (int block = 0; block < count; block++) {
    g_autofree double *sums = g_new0(double, items + 1);
    g_autofree double *counts = g_new0(double, items + 1);
    for (guint lot = block; lot < lots->len; lot += count) {
      const RunEntries run = run_entries(values, g_array_index(lots, Lot, lot).run);
      for (int i = 0; i < run.count; i++) {
        sums[run.items[i]] += run.values[i] - origin;
        counts[run.items[i]]++;
      }
    }
    for (int i = 0; i < items; i++) {
      blocks.sum[i] += sums[i];
      blocks.count[i] += counts[i];
      if (counts[i] > 0) continue;
      sums[i] = NAN;
      counts[i] = NAN;
    }
    run_values_add(blocks.sums, (RunEntries){items, NULL, sums});
    run_values_add(blocks.counts, (RunEntries){items, NULL, counts});
  }
  return blocks;
}

/* Summed over the splits that have a correlation. */
typedef struct {
  double splits, r;
  double thinness; /* the mean of one over the runs behind a half's mean */
} Halves;

/* The bits of `chosen` mark the blocks of one half. */
static void add_split(const Blocks *blocks, uint64_t chosen, Halves *halves) {
  g_autofree double *sum = g_new0(double, 2 * (size_t)blocks->items + 1);
  double *count = sum + blocks->items, thinness = 0;
  for (int block = 0; block < run_count(blocks->sums); block++) {
    if (!(chosen >> block & 1)) continue;
    const RunEntries sums = run_entries(blocks->sums, block);
    const double *counts = run_entries(blocks->counts, block).values;
    for (int i = 0; i < sums.count; i++) {
      sum[sums.items[i]] += sums.values[i];
      count[sums.items[i]] += counts[i];
    }
  }
  Moments means = {0};
  for (int i = 0; i < blocks->items; i++) {
    const double rest = blocks->count[i] - count[i];
    if (count[i] == 0 || rest == 0) continue;
    moments_add(&means, 1, moments_of(sum[i] / count[i], (blocks->sum[i] - sum[i]) / rest));
    thinness += (1 / count[i] + 1 / rest) / 2;
  }
  const double r = moments_r(means);
  if (isnan(r)) return;
  halves->splits++;
  halves->r += r;
  halves->thinness += thinness / means.n;
}

static Halves split_in_halves(const Blocks *blocks) {
  const int count = run_count(blocks->sums);
  Halves halves = {0};
  if (count <= BLOCKS_FOR_EVERY_SPLIT) {
    for (unsigned chosen = 0; chosen < 1U << count; chosen++)
      if (__builtin_popcount(chosen) == count / 2) add_split(blocks, chosen, &halves);
    return halves;
  }
  Random random = random_stream((RunKey){0}, DRAW_SPLITS, 0);
  for (int split = 0; split < RANDOM_SPLITS; split++) {
    g_autofree int *order = random_permutation(&random, count);
    uint64_t chosen = 0;
    for (int i = 0; i < count / 2; i++) chosen |= (uint64_t)1 << order[i];
    add_split(blocks, chosen, &halves);
  }
  return halves;
}

Reliability reliability_of_means(const RunValues *values) {
  g_autoptr(GArray) lots = shuffled_runs(values);
  g_auto(Blocks) blocks = gather_blocks(values, lots);
  const Halves halves = split_in_halves(&blocks);
  if (halves.splits == 0) return (Reliability){NAN, NAN};
  if (halves.r <= 0) return (Reliability){0, NAN};
  double thinness = 0, valued = 0;
  for (int i = 0; i < blocks.items; i++) {
    if (blocks.count[i] == 0) continue;
    thinness += 1 / blocks.count[i];
    valued++;
  }
  const double noise_of_half = halves.splits / halves.r - 1;
  const double noise = noise_of_half * (thinness / valued) / (halves.thinness / halves.splits);
  return (Reliability){1 / (1 + noise), fmax(1, ceil(lots->len * noise * STABLE / (1 - STABLE)))};
}
