#include "farm/shards.h"

/* The cells that share a training, and the time that one run of them all takes. */
typedef struct {
  int cell; /* the first of them */
  double seconds;
} Training;

typedef struct {
  double seconds;
  int shard;
} Load;

static int lighter_first(const void *one, const void *other, void *unused G_GNUC_UNUSED) {
  const Load *a = one, *b = other;
  return a->seconds != b->seconds ? (a->seconds > b->seconds) * 2 - 1 : a->shard - b->shard;
}

/* Gives a training to the part with the least work so far. `loads` is sorted by that, and `had` has
   each pair of a training and a part that has had it in this round. */
static int deal(GSequence *loads, GHashTable *had, const Training *training) {
  GSequenceIter *lightest = g_sequence_get_begin_iter(loads);
  Load *load = g_sequence_get(lightest);
  while (!g_hash_table_add(had,
                           GSIZE_TO_POINTER((size_t)training->cell * MOST_SHARDS + load->shard))) {
    lightest = g_sequence_iter_next(lightest);
    load = g_sequence_get(lightest);
  }
  load->seconds += training->seconds;
  g_sequence_sort_changed(lightest, lighter_first, NULL);
  return load->shard;
}

static int longer_first(const void *one, const void *other) {
  const Training *a = one, *b = other;
  return a->seconds != b->seconds ? (a->seconds < b->seconds) * 2 - 1 : a->cell - b->cell;
}

/* Run by run, so that more runs leave the earlier ones where they were. */
int *shard_deal(const Schedule *schedule, int count) {
  const int cells = design_cells(schedule->study), runs = design_runs(schedule->study);
  int *parts = g_new0(int, design_jobs(schedule->study));
  if (count <= 1) return parts;
  g_autofree Training *trainings = g_new0(Training, cells);
  for (int cell = 0; cell < cells; cell++) {
    trainings[cell].cell = cell;
    trainings[schedule->trainings[cell]].seconds += schedule->seconds[cell];
  }
  qsort(trainings, cells, sizeof *trainings, longer_first);
  g_autoptr(GSequence) loads = g_sequence_new(g_free);
  g_autoptr(GHashTable) had = g_hash_table_new(NULL, NULL);
  for (int i = 0; i < count; i++) g_sequence_append(loads, g_memdup2(&(Load){0, i}, sizeof(Load)));
  for (int run = 0; run < runs; run++) {
    /* In a round of `count` runs each part gets one of each cell, so a poor estimate does little
     * harm. */
    if (run % count == 0) g_hash_table_remove_all(had);
    for (const Training *training = trainings;
         training < trainings + cells && training->seconds > 0; training++)
      parts[training->cell * runs + run] = deal(loads, had, training);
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
