#include "study/describe.h"

#include "study/settings.h"

static char *help_of(const Key *key) {
  if (!key->implied) return g_strdup(key->help);
  g_autoptr(GString) others = g_string_new(key->implied_by);
  g_string_replace(others, " ", " or ", 0);
  return g_strdup_printf("%s With the key %s, its default is %s.", key->help, others->str,
                         key->implied);
}

static void print_keys(const Key *keys, bool markdown, FILE *out) {
  for (const Key *key = keys; key->name; key++) {
    g_autofree char *accepted = key_describe(key);
    g_autofree char *help = help_of(key);
    fprintf(out,
            markdown ? "| `%s` | `%s` | %s | %s%s%s |\n"
                     : "  %s: %s\n      Takes %s.\n      %s%s%s\n",
            key->name, key->fallback, accepted, help, key->test ? " Test key." : "",
            key->fixed ? " Cannot be varied." : "");
  }
}

static void print_output(const Output *output, bool markdown, FILE *out) {
  const char *const leading[] = {[PER_RUN] = "..., run",
                                 [PER_DETAIL_RUN] = "..., detail_run",
                                 [PER_CELL] = "...",
                                 [RAGGED] = ""};
  g_autoptr(GString) form = g_string_new(NULL);
  g_string_printf(form, "%s(%s", output->name, leading[output->layout]);
  for (int a = 0; a < 2 && output->axes[a]; a++)
    g_string_append_printf(form, "%s%s", output->layout == RAGGED ? "" : ", ", output->axes[a]);
  g_autoptr(GString) help = g_string_new(output->help);
  if (output->units && !g_str_equal(output->units, "1"))
    g_string_append_printf(help, " (%s)", output->units);
  if (markdown) g_string_replace(help, "|", "\\|", 0);
  fprintf(out, markdown ? "| `%s)` | %s |\n" : "  %s)\n      %s\n", form->str, help->str);
}

void describe_model(const Model *model, bool markdown, FILE *out) {
  if (markdown) fprintf(out, "\n## Model `%s`\n\n", model->name);
  fprintf(out, "%s.\n\n%s\n", model->help,
          markdown ? "| Key | Default | Takes | Meaning |\n| --- | --- | --- | --- |"
                   : "Keys, with their defaults:");
  print_keys(COMMON_KEYS, markdown, out);
  print_keys(DESIGN_KEYS, markdown, out);
  for (const Key *const *table = model->keys; *table; table++) print_keys(*table, markdown, out);
  fprintf(out, "%s\n",
          markdown ? "\n| Variable (`...` is the factors) | Meaning |\n| --- | --- |"
                   : "\nVariables (... is the factors):");
  for (const Output *output = model->outputs; output->name; output++)
    print_output(output, markdown, out);
}

static void describe_keys(GString *yaml, const Model *model, const Key *keys) {
  for (const Key *key = keys; key->name; key++) {
    g_autofree char *accepted = key_describe(key);
    g_autofree char *setting = g_strconcat(key->name, ":", NULL);
    g_autofree char *help = help_of(key);
    g_string_append_printf(yaml, "\n# %s\n# It takes %s.\n", help, accepted);
    if (strstr(model->example, setting))
      g_string_append_printf(yaml, "# %s is set above.\n", key->name);
    else
      g_string_append_printf(yaml, key->type == KEY_LIST ? "# %s [%s]\n" : "# %s %s\n", setting,
                             key->fallback);
  }
}

char *describe_example(const Model *model) {
  GString *yaml = g_string_new(NULL);
  g_string_printf(
      yaml,
      "# %s\n"
      "# Check it with `percept plan FILE`, and run it with `percept run FILE -o results.nc`.\n"
      "# Every combination of the levels under `vary` is a cell. Paths start from this file.\n"
      "model: %s\n%s\n# The other keys follow, with their defaults.\n",
      model->help, model->name, model->example);
  describe_keys(yaml, model, COMMON_KEYS);
  for (const Key *const *table = model->keys; *table; table++) describe_keys(yaml, model, *table);
  return g_string_free(yaml, FALSE);
}
