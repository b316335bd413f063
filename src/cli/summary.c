#include "analysis/summary.h"

#include "cli/command.h"

static gboolean all, csv;

static Status run(char **arguments) {
  g_autoptr(Results) results = NULL;
  TRY(command_open_results(arguments[0], &results));
  return summary_print(results, all, csv, stdout);
}

static const GOptionEntry OPTIONS[] = {
    FLAG_OPTION("all", &all, "Every measure, not only the main ones"),
    FLAG_OPTION("csv", &csv, "Print CSV, at full precision"),
    {0}};

const Command SUMMARY_COMMAND = {
    "summary",
    "OUT.nc",
    "Print the main results of each cell",
    "Values are means over runs. It also reads a study that is still running.",
    OPTIONS,
    1,
    1,
    FIRST_RANK,
    run};
