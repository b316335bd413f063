#include "analysis/summary.h"
#include "cli/command.h"

static Status run(char **arguments) {
  g_autoptr(Results) results = NULL;
  TRY(command_open_results(arguments[0], &results));
  return export_print(results, arguments[1], stdout);
}

const Command EXPORT_COMMAND = {
    "export",
    "OUT.nc VARIABLE",
    "Print one variable as tidy CSV, for R or pandas",
    "`percept help letters` and `percept help cohort` list the variables.",
    NULL,
    2,
    2,
    FIRST_RANK,
    run};
