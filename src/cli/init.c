#include "base/files.h"
#include "cli/command.h"

static char *output;
static gboolean overwrite;

static Status run(char **arguments) {
  g_autofree char *yaml = NULL;
  TRY(percept_kind_example(arguments[0] ? arguments[0] : percept_kind_name(0), &yaml));
  if (!output) {
    fputs(yaml, stdout);
    return PERCEPT_OK;
  }
  g_autoptr(GError) error = NULL;
  g_autofree char *target = path_follow(output);
  TRY(file_check_output(output, overwrite));
  ENSURE(g_file_set_contents(target, yaml, -1, &error), "%s", error->message);
  return PERCEPT_OK;
}

static const GOptionEntry OPTIONS[] = {
    TEXT_OPTION("output", 'o', &output, "STUDY.yaml", "Write it here, not to standard output"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the output"),
    {0}};

const Command INIT_COMMAND = {.name = "init",
                              .arguments = "[MODEL]",
                              .summary = "Write a commented study to start from",
                              .details =
                                  "The study runs as it is, and lists every key with its default.",
                              .options = OPTIONS,
                              .fewest = 0,
                              .most = 1,
                              .ranks = FIRST_RANK,
                              .run = run};
