#include "farm/plan.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "farm/footprint.h"
#include "model/experiment.h"

enum { SAMPLES = 12 };
static const double CALIBRATION_SECONDS = 4, LAUNCH_SECONDS = 0.3;
/* Ten-gigabit Ethernet, unless PERCEPT_NETWORK_MB_PER_SECOND says otherwise. */
static const double USUAL_NETWORK = 1000;

/* Measured time over estimated time, for a cell or a shortened run of it. */
static Status measure_pace(const Study *study, Assets *assets, int cell, double *ratio) {
  const Model *model = study->model;
  Parameters parameters = design_parameters(study, cell);
  if (model->pace) return model->pace(&parameters, assets, ratio);
  g_autoptr(Value) length = NULL;
  if (model->length_key) {
    g_autofree char *text = text_from_number(model->short_length(&parameters, assets));
    TRY(value_parse(parameter(&parameters, model->length_key)->key, text, NULL, NULL, &length));
    parameters_replace(&parameters, length);
    TRY(experiment_prepare(model, &parameters, assets));
  }
  const Run run = run_alone(&parameters, assets, design_run_key(&parameters, 1));
  g_autoptr(Bundle) record = bundle_create();
  g_auto(Trained) trained = {.model = model};
  const double start = clock_seconds();
  TRY(model->train(&run, &trained.network, record));
  TRY(experiment_test(model, &run, trained.network, record));
  *ratio = (clock_seconds() - start) / model->estimate(&parameters, assets).seconds;
  return PERCEPT_OK;
}

/* The job that is under way after `seconds`, if all are done in turn. */
static int job_at(const Schedule *schedule, double seconds) {
  const int *job = (const int *)schedule->jobs->data;
  for (const int *last = job + schedule->jobs->len - 1; job < last; job++) {
    seconds -= schedule_seconds(schedule, *job);
    if (seconds <= 0) break;
  }
  return *job;
}

/* Samples the jobs in proportion to their cost, in an order that is even however early it ends. */
static Status calibrate(const Schedule *schedule, Assets *assets, double *ratio) {
  const double total = schedule_total_seconds(schedule), start = clock_seconds();
  g_autofree double *ratios = g_new0(double, design_cells(schedule->study));
  double sum = 0, point = 0.5;
  int samples = 0;
  for (; samples < SAMPLES && clock_seconds() < start + CALIBRATION_SECONDS; samples++) {
    const int cell = job_at(schedule, point * total) / design_runs(schedule->study);
    if (ratios[cell] == 0) TRY(measure_pace(schedule->study, assets, cell, &ratios[cell]));
    sum += ratios[cell];
    point += point < 0.382 ? 0.618 : -0.382; /* the golden ratio's steps */
  }
  *ratio = sum / samples;
  return PERCEPT_OK;
}

static void plan_memory(const Schedule *schedule, Machine machine, Plan *plan) {
  for (int cell = 0; cell < design_cells(schedule->study); cell++) {
    const int size = schedule->group_sizes[schedule->trainings[cell]];
    if (!size) continue; /* no run of it is in this shard */
    const double bytes = footprint_of_rank(&schedule->estimates[cell], size, machine);
    plan->largest_group = MAX(plan->largest_group, size);
    plan->rank_bytes = MAX(plan->rank_bytes, bytes);
  }
}

static Status read_network(double *bytes_a_second) {
  const char *stated = g_getenv("PERCEPT_NETWORK_MB_PER_SECOND");
  double megabytes = USUAL_NETWORK;
  REQUIRE(!stated || (text_to_number(stated, &megabytes) && megabytes > 0),
          "PERCEPT_NETWORK_MB_PER_SECOND must be a positive number, not '%s'", stated);
  *bytes_a_second = megabytes * MEGABYTE;
  return PERCEPT_OK;
}

/* The most that any group of a size lies on. */
static int nodes_of_group(int size, Machine machine) {
  const int per_node = machine.ranks_per_node;
  const bool aligned = machine.ranks / size == 1 || per_node % size == 0 || size % per_node == 0;
  const int nodes = aligned ? divide_up(size, per_node) : divide_up(size - 1, per_node) + 1;
  return MIN(nodes, divide_up(machine.ranks, per_node));
}

/* `group` gives the pace and the network. */
static void plan_time(const Schedule *schedule, Machine machine, Group group, Plan *plan) {
  const GArray *jobs = schedule->jobs;
  double longest = 0, spread = 0;
  for (guint first = 0, end = 0; first < jobs->len; first = end) {
    end = schedule_task_end(schedule, jobs, first);
    group.ranks = schedule_group_size(schedule, g_array_index(jobs, int, first));
    group.nodes = nodes_of_group(group.ranks, machine);
    double seconds = 0;
    for (guint i = first; i < end; i++) {
      const int job = g_array_index(jobs, int, i);
      const Estimate *estimate = &schedule->estimates[job / design_runs(schedule->study)];
      /* A job that shares its training takes only a part of its estimate. */
      const double part = schedule_seconds(schedule, job) / estimate->seconds;
      seconds += part * estimate_group_seconds(estimate, group);
      plan->received_bytes =
          MAX(plan->received_bytes, estimate_received_bytes(estimate, group.nodes));
    }
    const int groups = machine.ranks / group.ranks;
    longest = MAX(longest, seconds);
    spread += seconds / groups;
  }
  plan->seconds = MAX(longest, spread);
  plan->network_bytes_a_second = group.bytes_a_second;
}

Status plan_study(const Study *study, Assets *assets, Machine machine, int shards, Plan *plan) {
  const double start = clock_seconds();
  Group group = {0};
  TRY(read_network(&group.bytes_a_second));
  g_autoptr(Schedule) schedule = NULL;
  TRY(schedule_create(study, assets, &schedule));
  const int trainings = schedule_task_count(schedule);
  g_autofree bool *wanted = shard_jobs(schedule, (Shard){0, shards});
  schedule_keep(schedule, wanted);
  TRY(schedule_groups(schedule, machine));
  const double reading = clock_seconds() - start;
  TRY(calibrate(schedule, assets, &group.pace));
  *plan = (Plan){.cells = design_cells(study),
                 .trainings = trainings,
                 .runs = (int)schedule->jobs->len,
                 .usable_ranks = schedule_usable_ranks(schedule),
                 .core_seconds = group.pace * schedule_total_seconds(schedule)};
  plan_memory(schedule, machine, plan);
  plan_time(schedule, machine, group, plan);
  plan->seconds += reading + (machine.ranks > 1 ? LAUNCH_SECONDS : 0);
  return PERCEPT_OK;
}
