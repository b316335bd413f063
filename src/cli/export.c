#include "analysis/export.h"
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
    "`percept help MODEL` lists the variables. VARIABLE may also be `trials`, with a row for each\n"
    "trial of each run, or `steps`, with rows for each step of those trials.",
    NULL,
    2,
    2,
    FIRST_RANK,
    run};
