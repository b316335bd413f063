#include "base/files.h"
#include "cli/command.h"

static char *output;
static gboolean overwrite;

static void describe_keys(GString *yaml, const Model *model, const Key *keys) {
  for (const Key *key = keys; key->name; key++) {
    g_autofree char *accepted = key_describe(key);
    g_autofree char *setting = g_strconcat(key->name, ":", NULL);
    g_string_append_printf(yaml, "\n# %s\n# It takes %s.\n", key->help, accepted);
    if (strstr(model->example, setting))
      g_string_append_printf(yaml, "# %s is set above.\n", key->name);
    else
      g_string_append_printf(yaml, key->type == KEY_LIST ? "# %s [%s]\n" : "# %s %s\n", setting,
                             key->fallback);
  }
}

static Status run(char **arguments) {
  const Model *model = MODELS[0];
  if (arguments[0]) TRY(find_model(arguments[0], &model));
  g_autoptr(GString) yaml = g_string_new(NULL);
  g_string_printf(
      yaml,
      "# %s\n# Check it with `percept plan FILE`, and run it with `percept run FILE -o "
      "results.nc`.\n"
      "# Every combination of the levels under `vary` is a cell. Paths start from this file.\n"
      "model: %s\n%s\n# The other keys follow, with their defaults.\n",
      model->help, model->name, model->example);
  describe_keys(yaml, model, COMMON_KEYS);
  for (const Key *const *table = model->keys; *table; table++) describe_keys(yaml, model, *table);
  if (!output) return fputs(yaml->str, stdout), PERCEPT_OK;
  g_autoptr(GError) error = NULL;
  TRY(file_check_output(output, overwrite));
  ENSURE(g_file_set_contents(output, yaml->str, -1, &error), "%s", error->message);
  return PERCEPT_OK;
}

static const GOptionEntry OPTIONS[] = {
    TEXT_OPTION("output", 'o', &output, "STUDY.yaml", "Write it here, not to standard output"),
    FLAG_OPTION("overwrite", &overwrite, "Replace the output"),
    {0}};

const Command INIT_COMMAND = {"init",
                              "[letters|cohort]",
                              "Write a commented study to start from",
                              "The study runs as it is, and lists every key with its default.",
                              OPTIONS,
                              0,
                              1,
                              FIRST_RANK,
                              run};
