#include "cli/command.h"

static char *output;
static gboolean overwrite;

static Status run(char **arguments) {
  REQUIRE(output, "merge needs an output: -o OUT.nc");
  TRY(percept_merge((const char *const *)arguments, output, overwrite));
  fprintf(stderr, "%s has the runs of %u parts.\n", output, g_strv_length(arguments));
  return PERCEPT_OK;
}

static const GOptionEntry OPTIONS[] = {
    TEXT_OPTION("output", 'o', &output, "OUT.nc", "Where the whole study goes"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the output"),
    {0}};

const Command MERGE_COMMAND = {
    .name = "merge",
    .arguments = "PART.nc... -o OUT.nc",
    .summary = "Join the parts made with --shard",
    .details = "Missing, duplicated, unfinished and foreign parts are named and refused.\n"
               "An output that holds some of the same runs is completed.",
    .options = OPTIONS,
    .fewest = 1,
    .most = INT_MAX,
    .ranks = FIRST_RANK,
    .run = run};
