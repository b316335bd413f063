#include "cli/command.h"

static char *output;
static gboolean overwrite;

static Status run(char **arguments) {
  REQUIRE(output, "merge needs an output: -o OUT.nc");
  TRY(percept_merge((const char *const *)arguments, output, overwrite));
  fprintf(stderr, "Wrote %s from %u parts.\n", output, g_strv_length(arguments));
  return PERCEPT_OK;
}

static const GOptionEntry OPTIONS[] = {
    TEXT_OPTION("output", 'o', &output, "OUT.nc", "Where the whole study goes"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the output"),
    {0}};

const Command MERGE_COMMAND = {"merge",
                               "PART.nc... -o OUT.nc",
                               "Join the parts made with --shard",
                               "Missing, duplicated, unfinished and foreign parts are named and "
                               "refused. An output that holds\n"
                               "some of the same runs is completed.",
                               OPTIONS,
                               1,
                               INT_MAX,
                               FIRST_RANK,
                               run};
