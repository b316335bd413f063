#include "farm/schedule.h"

#include "base/memory.h"
#include "farm/footprint.h"
#include "model/experiment.h"

/* A process with its libraries loaded and MPI started. */
static const double IDLE_RANK_BYTES = 45 * MEGABYTE;

double schedule_seconds(const Schedule *schedule, int job) {
  return schedule->estimates[job / design_runs(schedule->study)].seconds;
}

double schedule_total_seconds(const Schedule *schedule) {
  double total = 0;
  for (guint i = 0; i < schedule->jobs->len; i++)
    total += schedule_seconds(schedule, g_array_index(schedule->jobs, int, i));
  return total;
}

int schedule_group_size(const Schedule *schedule, int job) {
  return schedule->group_sizes[job / design_runs(schedule->study)];
}

static int longer_first(const void *one, const void *other, void *schedule) {
  const double a = schedule_seconds(schedule, *(const int *)one);
  const double b = schedule_seconds(schedule, *(const int *)other);
  return (a < b) - (a > b);
}

typedef struct {
  double seconds;
  int shard;
} Load;

static int lighter_first(const void *one, const void *other, void *unused G_GNUC_UNUSED) {
  const Load *a = one, *b = other;
  return a->seconds != b->seconds ? (a->seconds > b->seconds) * 2 - 1 : a->shard - b->shard;
}

/* Each job in turn goes to the part with the least work so far. */
static void keep_shard(Schedule *schedule, int shard, int shards) {
  g_autofree Load *loads = g_new(Load, shards);
  g_autoptr(GSequence) order = g_sequence_new(NULL);
  for (int i = 0; i < shards; i++) {
    loads[i] = (Load){.shard = i};
    g_sequence_append(order, &loads[i]);
  }
  int *jobs = (int *)schedule->jobs->data, kept = 0;
  for (guint i = 0; i < schedule->jobs->len; i++) {
    GSequenceIter *lightest = g_sequence_get_begin_iter(order);
    Load *load = g_sequence_get(lightest);
    load->seconds += schedule_seconds(schedule, jobs[i]);
    g_sequence_sort_changed(lightest, lighter_first, NULL);
    if (load->shard == shard) jobs[kept++] = jobs[i];
  }
  g_array_set_size(schedule->jobs, kept);
}

Status schedule_create(const Study *study, Assets *assets, int shard, int shards,
                       Schedule **created) {
  TRY(design_check(study));
  const int cells = design_cells(study);
  Schedule *schedule = *created = g_new(Schedule, 1);
  *schedule = (Schedule){study, g_new0(Estimate, cells), g_new0(int, cells),
                         g_array_new(FALSE, FALSE, sizeof(int))};
  for (int cell = 0; cell < cells; cell++) {
    const Parameters parameters = design_parameters(study, cell);
    TRY(experiment_prepare(study->model, &parameters, assets));
    schedule->estimates[cell] = study->model->estimate(&parameters, assets);
  }
  const double held_by_all = IDLE_RANK_BYTES + assets_bytes(assets);
  for (int cell = 0; cell < cells; cell++) schedule->estimates[cell].rank_bytes += held_by_all;
  for (int job = 0; job < cells * design_runs(study); job++)
    g_array_append_val(schedule->jobs, job);
  g_array_sort_with_data(schedule->jobs, longer_first, schedule); /* stable */
  if (shards > 1) keep_shard(schedule, shard, shards);
  return PERCEPT_OK;
}

void schedule_destroy(Schedule *schedule) {
  if (!schedule) return;
  g_free(schedule->estimates);
  g_free(schedule->group_sizes);
  g_array_unref(schedule->jobs);
  g_free(schedule);
}

int64_t schedule_usable_ranks(const Schedule *schedule) {
  int64_t ranks = 0;
  for (guint i = 0; i < schedule->jobs->len; i++) {
    const int cell = g_array_index(schedule->jobs, int, i) / design_runs(schedule->study);
    ranks += schedule->estimates[cell].most_ranks;
  }
  return ranks;
}

static Status choose_group(Schedule *schedule, int cell, Machine machine, double fair_share) {
  const Estimate *estimate = &schedule->estimates[cell];
  const int most = MIN(machine.ranks, estimate->most_ranks);
  int size = 1;
  while (size < most && (estimate->seconds / size > fair_share / 2 ||
                         footprint_check(estimate, size, machine) != PERCEPT_OK))
    size = MIN(2 * size, most);
  schedule->group_sizes[cell] = size;
  if (footprint_check(estimate, size, machine) == PERCEPT_OK) return PERCEPT_OK;
  g_autofree char *name = design_describe(schedule->study, cell);
  return BAD_INPUT("a run%s%s %s; ask for more, or make the run smaller", name[0] ? " with " : "",
                   name, error_message());
}

Status schedule_groups(Schedule *schedule, Machine machine) {
  const double fair_share = schedule_total_seconds(schedule) / machine.ranks;
  for (guint i = 0; i < schedule->jobs->len; i++) {
    const int cell = g_array_index(schedule->jobs, int, i) / design_runs(schedule->study);
    if (!schedule->group_sizes[cell]) TRY(choose_group(schedule, cell, machine, fair_share));
  }
  return PERCEPT_OK;
}
