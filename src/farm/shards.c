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

/* Deals the tasks of the old cells, or else of the new, run by run, so that more runs leave the
   earlier ones where they were. */
static void deal_cells(const Schedule *schedule, Shard shard, const bool *old, bool of_old,
                       bool *mine) {
  const int cells = design_cells(schedule->study), runs = design_runs(schedule->study);
  g_autofree Lot *lots = g_new0(Lot, cells);
  for (int cell = 0; cell < cells; cell++) {
    lots[cell].cell = cell;
    if (old[cell] == of_old) lots[schedule->trainings[cell]].seconds += schedule->seconds[cell];
  }
  qsort(lots, cells, sizeof *lots, longer_first);
  g_auto(Dealer) dealer = dealer_create(shard.count);
  g_autofree int *parts = g_new0(int, cells); /* for each training */
  for (int run = 0; run < runs; run++) {
    /* Each part gets one of every so many runs of a cell, so a poor estimate does little harm. */
    if (run % shard.count == 0) g_hash_table_remove_all(dealer.had);
    for (const Lot *lot = lots; lot < lots + cells && lot->seconds > 0; lot++)
      parts[lot->cell] = deal(&dealer, lot);
    for (int cell = 0; cell < cells; cell++)
      if (old[cell] == of_old)
        mine[cell * runs + run] = parts[schedule->trainings[cell]] == shard.index;
  }
}

/* A journal of format 1 does not list its jobs. They were dealt cell by cell. */
static void deal_as_format_1(const Schedule *schedule, Shard shard, const EarlierPart *earlier,
                             bool *held) {
  const int cells = design_cells(earlier->results->study);
  const int runs = design_runs(earlier->results->study);
  g_autofree Lot *lots = g_new(Lot, cells);
  for (int cell = 0; cell < cells; cell++)
    lots[cell] = (Lot){cell, schedule->estimates[earlier->cells[cell]].seconds};
  qsort(lots, cells, sizeof *lots, longer_first);
  g_auto(Dealer) dealer = dealer_create(shard.count);
  for (const Lot *lot = lots; lot < lots + cells; lot++)
    for (int run = 0; run < runs; run++) {
      g_hash_table_remove_all(dealer.had);
      held[lot->cell * runs + run] |= deal(&dealer, lot) == shard.index;
    }
}

static void keep_earlier_jobs(const Schedule *schedule, Shard shard, const EarlierPart *earlier,
                              bool *mine) {
  const Results *results = earlier->results;
  const int jobs = design_jobs(results->study);
  g_autofree bool *held = g_memdup2(earlier->held, jobs * sizeof(bool));
  size_t listed = 0;
  const uint8_t *list = bundle_get(results->manifest, MANIFEST_SHARD_JOBS, &listed);
  for (int job = 0; listed == (size_t)jobs && job < jobs; job++) held[job] |= list[job] != 0;
  if (results->journal && !listed) deal_as_format_1(schedule, shard, earlier, held);
  for (int job = 0; job < jobs; job++) mine[earlier_job(earlier, schedule->study, job)] = held[job];
}

bool *shard_jobs(const Schedule *schedule, Shard shard, const EarlierPart *earlier) {
  const int jobs = design_jobs(schedule->study);
  bool *mine = memset(g_new(bool, jobs), true, jobs);
  if (shard.count <= 1) return mine;
  g_autofree bool *old = g_new0(bool, design_cells(schedule->study));
  for (int cell = 0; earlier && cell < design_cells(earlier->results->study); cell++)
    old[earlier->cells[cell]] = true;
  deal_cells(schedule, shard, old, false, mine);
  if (!earlier) return mine;
  deal_cells(schedule, shard, old, true, mine);
  keep_earlier_jobs(schedule, shard, earlier, mine);
  return mine;
}
