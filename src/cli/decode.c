#include "cli/command.h"

static char *trials, *variable, *trace, *seed;
static gboolean steps, csv, overwrite;
static GPtrArray *own_options;

static gboolean take_own_option(const char *name, const char *value, void *unused G_GNUC_UNUSED,
                                GError **error G_GNUC_UNUSED) {
  if (!own_options) own_options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(own_options, g_strconcat(name + strlen("--"), "=", value, NULL));
  return TRUE;
}

static Status run(char **arguments) {
  REQUIRE(!steps || trials, "--steps needs --trials");
  REQUIRE(!steps || !variable, "--steps and --variable each choose what is printed; give one");
  if (own_options) g_ptr_array_add(own_options, NULL);
  const PerceptDecodeOptions options = {
      .trials = trials,
      .variable = steps ? "steps" : variable,
      .settings = (const char *const *)study_sets,
      .options = own_options ? (const char *const *)own_options->pdata : NULL,
      .trace = trace,
      .seed = seed,
      .csv = csv,
      .overwrite = overwrite};
  return percept_decode((const char *const *)arguments, &options, stdout);
}

static const GOptionEntry OPTIONS[] = {
    TEXT_OPTION("trials", 0, &trials, "FILE", "A table of stimuli, or a folder of images"),
    FLAG_OPTION("steps", &steps, "Print each step of those trials"),
    TEXT_OPTION("variable", 0, &variable, "NAME", "Repeat the study's test, and print this result"),
    LIST_OPTION("set", &study_sets, "KEY=VALUE", "Change a test key"),
    TEXT_OPTION("seed", 0, &seed, "N", "For the random draws of the test"),
    TEXT_OPTION("output", 'o', &trace, "TRACE.nc", "Also store each step of a model's own options"),
    FLAG_OPTION("csv", &csv, "Print CSV"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the trace"),
    {0}};

const Command DECODE_COMMAND = {
    .name = "decode",
    .arguments = "MODEL.nc...",
    .summary = "Test saved models on new input",
    .details =
        "With --trials or --variable, each model gives the rows that `export` gives for a study.\n"
        "Each kind of model also has options of its own, for one model at a time.",
    .options = OPTIONS,
    .take_model_option = take_own_option,
    .fewest = 1,
    .most = INT_MAX,
    .ranks = EVERY_RANK,
    .run = run};
