#include "farm/schedule.h"

#include "base/memory.h"
#include "farm/footprint.h"
#include "model/experiment.h"

/* A process with its libraries loaded and MPI started. */
static const double IDLE_RANK_BYTES = 45 * MEGABYTE;

static int cell_of(const Schedule *schedule, int job) { return job / design_runs(schedule->study); }
static int job_in(const GArray *jobs, guint index) { return g_array_index(jobs, int, index); }

double schedule_seconds(const Schedule *schedule, int job) {
  return schedule->seconds[cell_of(schedule, job)];
}

double schedule_range_seconds(const Schedule *schedule, const GArray *jobs, guint first,
                              guint end) {
  double total = 0;
  for (guint i = first; i < end; i++) total += schedule_seconds(schedule, job_in(jobs, i));
  return total;
}

double schedule_total_seconds(const Schedule *schedule) {
  return schedule_range_seconds(schedule, schedule->jobs, 0, schedule->jobs->len);
}

int schedule_group_size(const Schedule *schedule, int job) {
  return schedule->group_sizes[schedule->trainings[cell_of(schedule, job)]];
}

/* The job of the same run in the first cell with the same training. */
static int task_of(const Schedule *schedule, int job) {
  const int runs = design_runs(schedule->study);
  return schedule->trainings[job / runs] * runs + job % runs;
}

guint schedule_task_end(const Schedule *schedule, const GArray *jobs, guint first) {
  const int task = task_of(schedule, job_in(jobs, first));
  guint end = first + 1;
  while (end < jobs->len && task_of(schedule, job_in(jobs, end)) == task) end++;
  return end;
}

int schedule_task_count(const Schedule *schedule) {
  int count = 0;
  for (guint i = 0; i < schedule->jobs->len; i = schedule_task_end(schedule, schedule->jobs, i))
    count++;
  return count;
}

typedef struct {
  const Schedule *schedule;
  const double *task_seconds; /* for each training */
} Ranking;

static int longer_first(const void *one, const void *other, void *context) {
  const Ranking *ranking = context;
  const int a = task_of(ranking->schedule, *(const int *)one),
            b = task_of(ranking->schedule, *(const int *)other);
  const double first = ranking->task_seconds[cell_of(ranking->schedule, a)];
  const double second = ranking->task_seconds[cell_of(ranking->schedule, b)];
  return first != second ? (first < second) - (first > second) : a - b;
}

/* Shares each training's time among its cells that have jobs, and sorts the jobs. */
static void order_jobs(Schedule *schedule) {
  const int cells = design_cells(schedule->study);
  g_autofree bool *has_jobs = g_new0(bool, cells);
  g_autofree int *sharers = g_new0(int, cells);
  g_autofree double *task_seconds = g_new0(double, cells);
  for (guint i = 0; i < schedule->jobs->len; i++)
    has_jobs[cell_of(schedule, job_in(schedule->jobs, i))] = true;
  for (int cell = 0; cell < cells; cell++) sharers[schedule->trainings[cell]] += has_jobs[cell];
  for (int cell = 0; cell < cells; cell++) {
    const Estimate *estimate = &schedule->estimates[cell];
    const int count = sharers[schedule->trainings[cell]];
    schedule->seconds[cell] =
        count > 1 ? estimate->test_seconds + (estimate->seconds - estimate->test_seconds) / count
                  : estimate->seconds;
    if (has_jobs[cell]) task_seconds[schedule->trainings[cell]] += schedule->seconds[cell];
  }
  g_array_sort_with_data(schedule->jobs, longer_first,
                         &(Ranking){schedule, task_seconds}); /* stable */
}

void schedule_keep(Schedule *schedule, const bool *wanted) {
  GArray *jobs = schedule->jobs;
  guint kept = 0;
  for (guint i = 0; i < jobs->len; i++)
    if (wanted[job_in(jobs, i)]) g_array_index(jobs, int, kept++) = job_in(jobs, i);
  if (kept == jobs->len) return;
  g_array_set_size(jobs, kept);
  order_jobs(schedule);
}

static Status prepare_cells(Schedule *schedule, Assets *assets) {
  const Study *study = schedule->study;
  g_autoptr(GHashTable) first_cells = g_hash_table_new(NULL, NULL);
  for (int cell = 0; cell < design_cells(study); cell++) {
    const Parameters parameters = design_parameters(study, cell);
    TRY(experiment_prepare(study->model, &parameters, assets));
    schedule->estimates[cell] = study->model->estimate(&parameters, assets);
    void *identity = GSIZE_TO_POINTER(design_training_identity(&parameters));
    if (!g_hash_table_contains(first_cells, identity))
      g_hash_table_insert(first_cells, identity, GINT_TO_POINTER(cell));
    schedule->trainings[cell] = GPOINTER_TO_INT(g_hash_table_lookup(first_cells, identity));
  }
  design_warn_of_idle_keys(study, assets);
  return PERCEPT_OK;
}

Status schedule_create(const Study *study, Assets *assets, Schedule **created) {
  const int cells = design_cells(study);
  Schedule *schedule = *created = g_new(Schedule, 1);
  *schedule = (Schedule){.study = study,
                         .estimates = g_new0(Estimate, cells),
                         .trainings = g_new0(int, cells),
                         .seconds = g_new0(double, cells),
                         .group_sizes = g_new0(int, cells),
                         .jobs = g_array_new(FALSE, FALSE, sizeof(int))};
  TRY(prepare_cells(schedule, assets));
  const double held_by_all = IDLE_RANK_BYTES + assets_bytes(assets);
  for (int cell = 0; cell < cells; cell++) schedule->estimates[cell].rank_bytes += held_by_all;
  for (int job = 0; job < design_jobs(study); job++) g_array_append_val(schedule->jobs, job);
  order_jobs(schedule);
  return PERCEPT_OK;
}

void schedule_destroy(Schedule *schedule) {
  if (!schedule) return;
  g_free(schedule->estimates);
  g_free(schedule->trainings);
  g_free(schedule->seconds);
  g_free(schedule->group_sizes);
  g_array_unref(schedule->jobs);
  g_free(schedule);
}

int64_t schedule_usable_ranks(const Schedule *schedule) {
  int64_t ranks = 0;
  for (guint i = 0; i < schedule->jobs->len; i = schedule_task_end(schedule, schedule->jobs, i))
    ranks += schedule->estimates[cell_of(schedule, job_in(schedule->jobs, i))].most_ranks;
  return ranks;
}

/* Doubles the group of a cell's training until a task of `seconds` is short enough, and the cell
 * fits. */
static Status widen_group(Schedule *schedule, int cell, double seconds, Machine machine,
                          double fair_share) {
  const Estimate *estimate = &schedule->estimates[cell];
  const int most = MIN(machine.ranks, estimate->most_ranks);
  int *size = &schedule->group_sizes[schedule->trainings[cell]];
  *size = MAX(*size, 1);
  while (*size < most && (seconds / *size > fair_share / 2 ||
                          footprint_check(estimate, *size, machine) != PERCEPT_OK))
    *size = MIN(2 * *size, most);
  if (footprint_check(estimate, *size, machine) == PERCEPT_OK) return PERCEPT_OK;
  g_autofree char *name = design_describe(schedule->study, cell);
  return BAD_INPUT("a run%s%s %s; ask for more, or make the run smaller", name[0] ? " with " : "",
                   name, error_message());
}

Status schedule_groups(Schedule *schedule, Machine machine) {
  const GArray *jobs = schedule->jobs;
  const double fair_share = schedule_total_seconds(schedule) / machine.ranks;
  g_autofree bool *seen = g_new0(bool, design_cells(schedule->study));
  for (guint first = 0, end = 0; first < jobs->len; first = end) {
    end = schedule_task_end(schedule, jobs, first);
    const double seconds = schedule_range_seconds(schedule, jobs, first, end);
    for (guint i = first; i < end; i++) {
      const int cell = cell_of(schedule, job_in(jobs, i));
      if (!seen[cell]) TRY(widen_group(schedule, cell, seconds, machine, fair_share));
      seen[cell] = true;
    }
  }
  return PERCEPT_OK;
}
