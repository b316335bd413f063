#include "cli/command.h"

static Status run(char **arguments) {
  PerceptResults *results = NULL;
  TRY(percept_results_open(arguments[0], &results));
  const Status status = percept_export(results, arguments[1], stdout);
  percept_results_destroy(&results);
  return status;
}

const Command EXPORT_COMMAND = {
    .name = "export",
    .arguments = "OUT.nc VARIABLE",
    .summary = "Print one variable as tidy CSV, for R or pandas",
    .details = "`percept help MODEL` lists the variables. VARIABLE may also be `trials`, with a "
               "row for each\n"
               "trial of each run, or `steps`, with rows for each step of those trials, or "
               "`scores`, with\n"
               "every word's score at the end of each trial (see the key store_scores).",
    .fewest = 2,
    .most = 2,
    .ranks = FIRST_RANK,
    .run = run};
