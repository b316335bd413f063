#include "cli/command.h"

static gboolean all, steps, csv;
static char *by, *contrasts, *encoding;

static Status print(PerceptResults *results) {
  if (contrasts) return percept_summary_of_contrasts(results, contrasts, encoding, csv, stdout);
  if (steps) return percept_summary_of_steps(results, by, csv, stdout);
  if (by) return percept_summary_of_trials(results, by, csv, stdout);
  return percept_summary(results, all, csv, stdout);
}

static Status run(char **arguments) {
  REQUIRE(!all || !by || steps,
          "--all has no effect with --by, which shows every column of the trials");
  REQUIRE(!contrasts || !(all || steps || by),
          "--contrasts says itself what to average, so leave out --all, --steps and --by");
  REQUIRE(!encoding || contrasts, "--encoding is that of --contrasts, which was not given");
  PerceptResults *results = NULL;
  TRY(percept_results_open(arguments[0], &results));
  const Status status = print(results);
  percept_results_destroy(&results);
  return status;
}

static const GOptionEntry OPTIONS[] = {
    FLAG_OPTION("all", &all, "Every measure, not only the main ones"),
    FLAG_OPTION("steps", &steps, "The time course of the trials, by role and position"),
    TEXT_OPTION("by", 0, &by, "COLUMN",
                "Average the trials, or their steps, by this column; or by several, as in A,B"),
    TEXT_OPTION("contrasts", 0, &contrasts, "FILE",
                "A table of differences between conditions of the trials, to take in each run"),
    TEXT_OPTION("encoding", 0, &encoding, "NAME", "The encoding of that table, if not UTF-8"),
    FLAG_OPTION("csv", &csv, "Print CSV, at full precision"),
    {0}};

const Command SUMMARY_COMMAND = {.name = "summary",
                                 .arguments = "OUT.nc",
                                 .summary = "Print the main results of each cell",
                                 .details = "Values are means over runs, with 95% intervals. It "
                                            "also reads a study that is still running.",
                                 .options = OPTIONS,
                                 .fewest = 1,
                                 .most = 1,
                                 .ranks = FIRST_RANK,
                                 .run = run};
