#include "farm/plan_report.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "farm/plan.h"
#include "study/settings.h"

/* Room for a slower node, and for the stop signal that comes a minute before the limit. */
static const double TIME_MARGIN = 1.5, SPARE_MINUTES = 5, MEMORY_MARGIN = 1.3, SPARE_MB = 100;

enum { MOST_RANKS = 1000000, SPARE_RANKS = 8 };

static char *slurm_request(const Plan *plan, Machine machine) {
  const int ranks = machine.ranks;
  const long minutes = lround(ceil(TIME_MARGIN * plan->seconds / 60 + SPARE_MINUTES));
  GString *request = g_string_new(NULL);
  g_string_printf(request, "--ntasks=%d --time=%ld:%02ld:00 --mem-per-cpu=%.0fM", ranks,
                  minutes / 60, minutes % 60,
                  ceil(MEMORY_MARGIN * plan->rank_bytes / MEGABYTE + SPARE_MB));
  /* Ranks that work alone may lie anywhere, and then the job starts sooner. */
  if (plan->largest_group > 1)
    g_string_append_printf(request, " --nodes=%d --ntasks-per-node=%d",
                           divide_up(ranks, machine.ranks_per_node), machine.ranks_per_node);
  return g_string_free(request, FALSE);
}

static Status check_ranks_are_usable(const Study *study, const Plan *plan, int ranks, int shards) {
  const int64_t asked = (int64_t)ranks * shards;
  const int64_t usable = plan->usable_ranks * MIN(shards, design_jobs(study));
  REQUIRE(asked <= MAX(2 * usable, usable + SPARE_RANKS),
          "%" PRId64 " ranks%s are far more than the study can use, which is %" PRId64
          "; ask for fewer, or add runs",
          asked, shards > 1 ? " over all parts" : "", usable);
  return PERCEPT_OK;
}

Status plan_report(const Study *asked, const PerceptPlanOptions *options, FILE *out) {
  const int ranks = options->ranks, ranks_per_node = options->ranks_per_node,
            shards = options->shards;
  REQUIRE(ranks > 0 && ranks_per_node >= 0 && shards > 0 && shards <= MOST_SHARDS,
          "--ranks, --ranks-per-node and --shards must be positive, with at most %d shards",
          MOST_SHARDS);
  REQUIRE(ranks <= MOST_RANKS, "--ranks %d: the limit is %d", ranks, MOST_RANKS);

  g_autoptr(Study) study = NULL;
  TRY(study_resolve(asked, &study));
  /* As few nodes as will do, as evenly filled as they can be. */
  const int nodes = ranks_per_node ? divide_up(ranks, MIN(ranks, ranks_per_node)) : 1;
  g_auto(Machine) machine = machine_unlimited(ranks, divide_up(ranks, nodes));
  g_autoptr(Assets) assets = assets_create();
  Plan plan;
  TRY(plan_study(study, assets, machine, shards, &plan));
  g_autofree char *request = slurm_request(&plan, machine);
  const Status usable = check_ranks_are_usable(study, &plan, ranks, shards);
  if (options->only_request) {
    if (usable == PERCEPT_OK) fprintf(out, "%s\n", request);
    return usable;
  }
  if (usable != PERCEPT_OK) fprintf(stderr, "%s.\n", error_message());
  g_autofree char *time = clock_format(plan.seconds);
  g_autofree char *core_time = clock_format(plan.core_seconds);
  fputs(assets_notes(assets), stderr);
  fprintf(out, "model: %s\ncells: %d\n", study->model->name, plan.cells);
  for (int f = 0; f < study->factor_count; f++)
    fprintf(out, "  %s: %d levels\n", design_factor_name(study, f), design_level_count(study, f));
  fprintf(out, "runs: %d (%d in each cell)\n", design_jobs(study), design_runs(study));
  if (plan.trainings < design_jobs(study)) fprintf(out, "trainings: %d\n", plan.trainings);
  if (shards > 1) fprintf(out, "runs in each of %d shards: about %d\n", shards, plan.runs);
  fprintf(out, "ranks: %d (at most %d on one run)\n", ranks, plan.largest_group);
  fprintf(out, "ranks that %s can use: %" PRId64 "\n", shards > 1 ? "a shard" : "the study",
          plan.usable_ranks);
  fprintf(out, "memory for each rank: %.0f MB\n", plan.rank_bytes / MEGABYTE);
  if (plan.received_bytes > 0)
    fprintf(out, "traffic into each node: %.0f MB for one run, at %g MB a second\n",
            plan.received_bytes / MEGABYTE, plan.network_bytes_a_second / MEGABYTE);
  fprintf(out, "estimated time: %.1f s (%s; %s of one core)\n", plan.seconds, time, core_time);
  fprintf(out, "Slurm request: sbatch %s\n", request);
  return PERCEPT_OK;
}
