#include "farm/shards.h"

/* The work that some cells, or one, have in each run. */
typedef struct {
  int cell; /* the first of them */
  double seconds;
} Lot;

typedef struct {
  double seconds;
  int shard;
} Load;

/* Deals out lots, each to the part with the least work so far. */
typedef struct {
  Load *loads;
  GSequence *order;
  GHashTable *had; /* pairs of a lot and a part that is not to get it again yet */
} Dealer;

static int lighter_first(const void *one, const void *other, void *unused G_GNUC_UNUSED) {
  const Load *a = one, *b = other;
  return a->seconds != b->seconds ? (a->seconds > b->seconds) * 2 - 1 : a->shard - b->shard;
}

static Dealer dealer_create(int shards) {
  const Dealer dealer = {g_new(Load, shards), g_sequence_new(NULL), g_hash_table_new(NULL, NULL)};
  for (int i = 0; i < shards; i++) {
    dealer.loads[i] = (Load){.shard = i};
    g_sequence_append(dealer.order, &dealer.loads[i]);
  }
  return dealer;
}

static void dealer_clear(Dealer *dealer) {
  g_sequence_free(dealer->order);
  g_hash_table_unref(dealer->had);
  g_free(dealer->loads);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dealer, dealer_clear)

static int deal(Dealer *dealer, const Lot *lot) {
  GSequenceIter *lightest = g_sequence_get_begin_iter(dealer->order);
  Load *load = g_sequence_get(lightest);
  while (!g_hash_table_add(dealer->had,
                           GSIZE_TO_POINTER((size_t)lot->cell * MOST_SHARDS + load->shard))) {
    lightest = g_sequence_iter_next(lightest);
    load = g_sequence_get(lightest);
  }
  load->seconds += lot->seconds;
  g_sequence_sort_changed(lightest, lighter_first, NULL);
  return load->shard;
}

static int longer_first(const void *one, const void *other) {
  const Lot *a = one, *b = other;
  return a->seconds != b->seconds ? (a->seconds < b->seconds) * 2 - 1 : a->cell - b->cell;
}

/* Run by run, so that more runs leave the earlier ones where they were. */
int *shard_deal(const Schedule *schedule, int count) {
  const int cells = design_cells(schedule->study), runs = design_runs(schedule->study);
  int *parts = g_new0(int, design_jobs(schedule->study));
  if (count <= 1) return parts;
  g_autofree Lot *lots = g_new0(Lot, cells);
  for (int cell = 0; cell < cells; cell++) {
    lots[cell].cell = cell;
    lots[schedule->trainings[cell]].seconds += schedule->seconds[cell];
  }
  qsort(lots, cells, sizeof *lots, longer_first);
  g_auto(Dealer) dealer = dealer_create(count);
  for (int run = 0; run < runs; run++) {
    /* Each part gets one of every so many runs of a cell, so a poor estimate does little harm. */
    if (run % count == 0) g_hash_table_remove_all(dealer.had);
    for (const Lot *lot = lots; lot < lots + cells && lot->seconds > 0; lot++)
      parts[lot->cell * runs + run] = deal(&dealer, lot);
    for (int cell = 0; cell < cells; cell++)
      parts[cell * runs + run] = parts[schedule->trainings[cell] * runs + run];
  }
  return parts;
}

bool *shard_jobs(const Schedule *schedule, Shard shard) {
  g_autofree int *parts = shard_deal(schedule, shard.count);
  bool *dealt = g_new(bool, design_jobs(schedule->study));
  for (int job = 0; job < design_jobs(schedule->study); job++)
    dealt[job] = parts[job] == shard.index;
  return dealt;
}

char *shard_name(Shard shard) {
  return shard.count ? g_strdup_printf("%d/%d", shard.index, shard.count) : g_strdup("");
}
