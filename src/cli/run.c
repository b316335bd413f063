#include <math.h>

#include "base/text.h"
#include "cli/command.h"

static char *output, *model_path, *shard, *max_time;
static double checkpoint_seconds = NAN;
static gboolean overwrite, only_coordinate, quiet;

/* Seconds, a number with s, m, h or d, or H:MM:SS. */
static Status parse_duration(const char *text, double *seconds) {
  g_auto(GStrv) parts = g_strsplit(text, ":", 4);
  const guint count = g_strv_length(parts);
  const char *units = "smhd";
  const char *unit = count == 1 ? strchr(units, text[strlen(text) - 1]) : NULL;
  if (unit) parts[0][strlen(text) - 1] = '\0';
  bool valid = count == 1 || count == 3;
  *seconds = 0;
  for (guint i = 0; i < count; i++) {
    double part = 0;
    valid = valid && text_to_number(parts[i], &part) && part >= 0;
    *seconds = 60 * *seconds + part;
  }
  if (unit) *seconds *= (const double[]){1, 60, 3600, 86400}[unit - units];
  REQUIRE(valid && *seconds > 0 && *seconds < 1e9,
          "--max-time takes seconds, 90m, 2h or H:MM:SS, not '%s'", text);
  return PERCEPT_OK;
}

static Status parse_shard(const char *text, PerceptRunOptions *options) {
  g_auto(GStrv) parts = g_strsplit(text, "/", 2);
  guint64 index = 0, count = 0;
  REQUIRE(g_strv_length(parts) == 2 &&
              g_ascii_string_to_unsigned(parts[0], 10, 0, INT_MAX, &index, NULL) &&
              g_ascii_string_to_unsigned(parts[1], 10, 1, INT_MAX, &count, NULL),
          "--shard takes I/N, such as 0/4, not '%s'", text);
  options->shard = (int)index;
  options->shards = (int)count;
  return PERCEPT_OK;
}

static Status run(char **arguments) {
  REQUIRE(output, "run needs an output: -o OUT.nc");
  PerceptRunOptions options = percept_run_options(output);
  options.model_path = model_path;
  options.overwrite = overwrite;
  options.only_coordinate = only_coordinate;
  options.quiet = quiet;
  REQUIRE(!(checkpoint_seconds < 0), "--checkpoint-interval cannot be %g", checkpoint_seconds);
  if (!isnan(checkpoint_seconds)) options.checkpoint_seconds = checkpoint_seconds;
  if (shard) TRY(parse_shard(shard, &options));
  if (max_time) TRY(parse_duration(max_time, &options.max_seconds));
  PerceptStudy *study = NULL;
  Status status = command_open_study(arguments[0], &study);
  if (status == PERCEPT_OK) status = percept_run(study, &options);
  percept_study_destroy(&study);
  return status;
}

static const GOptionEntry OPTIONS[] = {
    TEXT_OPTION("output", 'o', &output, "OUT.nc", "Where the results go"),
    STUDY_OPTIONS,
    TEXT_OPTION("save-model", 0, &model_path, "MODEL.nc",
                "Save each network; with several, put {run} and {cell} or {KEY} in the path"),
    TEXT_OPTION("shard", 0, &shard, "I/N", "Do part I of N, counting from 0"),
    TEXT_OPTION("max-time", 0, &max_time, "TIME",
                "Stop with status 75 after seconds, 90m, 2h or H:MM:SS"),
    REAL_OPTION("checkpoint-interval", &checkpoint_seconds, "SECONDS",
                "How often a long lexicon run saves (10)"),
    FLAG_OPTION("overwrite", &overwrite, "Start afresh and replace the output"),
    FLAG_OPTION("only-coordinate", &only_coordinate,
                "Rank 0 hands out single-rank runs but does none"),
    FLAG_OPTION("quiet", &quiet, "Print no progress"),
    {0}};

const Command RUN_COMMAND = {
    .name = "run",
    .arguments = "STUDY.yaml -o OUT.nc",
    .summary = "Run a study, or carry on with it",
    .details =
        "Start it under mpirun or `srun --mpi=pmix` to use more cores. Finished runs are never "
        "lost:\n"
        "repeat the command to resume, or to add runs or levels. USR1, TERM and INT stop it with\n"
        "status 75. PETSc's -log_view profiles a cohort study.",
    .options = OPTIONS,
    .fewest = 1,
    .most = 1,
    .ranks = EVERY_RANK,
    .run = run};
