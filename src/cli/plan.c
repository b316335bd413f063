#include "cli/command.h"

static PerceptPlanOptions options = {.shards = 1};
static gboolean only_request;

static Status run(char **arguments) {
  REQUIRE(options.shards > 0, "--shards must be positive");
  options.only_request = only_request;
  PerceptStudy *study = NULL;
  Status status = command_open_study(arguments[0], &study);
  if (status == PERCEPT_OK) status = percept_plan(study, &options, stdout);
  percept_study_destroy(&study);
  return status;
}

static const GOptionEntry OPTIONS[] = {
    STUDY_OPTIONS,
    INT_OPTION("ranks", &options.ranks, "Plan for this many ranks (1)"),
    INT_OPTION("ranks-per-node", &options.ranks_per_node, "The most that share a node (all)"),
    INT_OPTION("shards", &options.shards, "Plan one part of this many"),
    FLAG_OPTION("request", &only_request, "Print only the options for sbatch"),
    {0}};

const Command PLAN_COMMAND = {
    .name = "plan",
    .arguments = "STUDY.yaml",
    .summary = "Check a study and estimate its time and memory",
    .details =
        "It reads every input and times a few shortened runs on this machine, but stores nothing.",
    .options = OPTIONS,
    .fewest = 1,
    .most = 1,
    .ranks = EVERY_RANK,
    .run = run};
