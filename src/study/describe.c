#include "study/describe.h"

#include "study/settings.h"

static char *help_of(const Key *key) {
  if (!key->implied) return g_strdup(key->help);
  g_autoptr(GString) others = g_string_new(key->implied_by);
  g_string_replace(others, " ", "` or `", 0);
  return g_strdup_printf("%s With `%s`, the default is %s.", key->help, others->str, key->implied);
}

static GPtrArray *keys_of(const Model *model) {
  GPtrArray *keys = g_ptr_array_new();
  const Key *const *const groups[] = {KEY_TABLES(COMMON_KEYS, DESIGN_KEYS), model->keys};
  for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
    for (const Key *const *table = groups[g]; *table; table++)
      for (const Key *key = *table; key->name; key++) g_ptr_array_add(keys, (void *)key);
  return keys;
}

static GString *meaning_of(const Output *output) {
  GString *meaning = g_string_new(output->help);
  if (output->units && !g_str_equal(output->units, "1"))
    g_string_append_printf(meaning, " (%s)", output->units);
  return meaning;
}

static void print_output(const Output *output, FILE *out) {
  const char *const leading[] = {[PER_RUN] = "..., run",
                                 [PER_DETAIL_RUN] = "..., detail_run",
                                 [PER_CELL] = "...",
                                 [RAGGED] = ""};
  fprintf(out, "  %s(%s", output->name, leading[output->layout]);
  for (int a = 0; a < 2 && output->axes[a]; a++)
    fprintf(out, "%s%s", output->layout == RAGGED ? "" : ", ", output->axes[a]);
  g_autoptr(GString) meaning = meaning_of(output);
  fprintf(out, ")\n      %s\n", meaning->str);
}

static void print_for_terminal(const Model *model, const GPtrArray *keys, FILE *out) {
  fprintf(out, "%s.\n\nKeys, with their defaults:\n", model->help);
  for (guint k = 0; k < keys->len; k++) {
    const Key *key = keys->pdata[k];
    g_autofree char *accepted = key_describe(key);
    g_autofree char *help = help_of(key);
    fprintf(out, "  %s: %s\n      Takes %s.\n      %s%s%s\n", key->name, key->fallback, accepted,
            help, key->test ? " Test key." : "", key->fixed ? " Cannot be varied." : "");
  }
  fputs("\nVariables (... is the factors):\n", out);
  for (const Output *output = model->outputs; output->name; output++) print_output(output, out);
}

static void print_key_table(const GPtrArray *keys, bool test, FILE *out) {
  fprintf(out, "\n| %s | Default | Takes | Meaning |\n| --- | --- | --- | --- |\n",
          test ? "Test key" : "Key");
  for (guint k = 0; k < keys->len; k++) {
    const Key *key = keys->pdata[k];
    if (key->test != test) continue;
    g_autofree char *values = key_values(key);
    g_autofree char *help = help_of(key);
    fprintf(out, "| `%s` | `%s` | %s | %s%s |\n", key->name, key->fallback, values, help,
            key->fixed ? " Cannot be varied." : "");
  }
}

static bool is_minor(const Model *model, const Output *output) {
  g_auto(GStrv) patterns = g_strsplit(model->minor_outputs ? model->minor_outputs : "", " ", -1);
  for (char **pattern = patterns; *pattern; pattern++)
    if (g_pattern_match_simple(*pattern, output->name)) return true;
  return false;
}

/* The outputs that are columns of the table on that axis or, if it is NULL, of no table. */
static void print_output_table(const Model *model, const char *axis, const char *title, FILE *out) {
  int rows = 0;
  for (const Output *output = model->outputs; output->name; output++) {
    if (g_strcmp0(output->column ? output->axes[0] : NULL, axis) || is_minor(model, output))
      continue;
    if (!rows++) fprintf(out, "\n| %s | Meaning |\n| --- | --- |\n", title);
    g_autoptr(GString) meaning = meaning_of(output);
    g_string_replace(meaning, "|", "\\|", 0);
    fprintf(out, "| `%s` | %s |\n", axis ? output->column : output->name, meaning->str);
  }
}

static void print_markdown(const Model *model, const GPtrArray *keys, FILE *out) {
  fprintf(out, "\n## Model `%s`\n\n%s.\n", model->name, model->help);
  print_key_table(keys, false, out);
  print_key_table(keys, true, out);
  print_output_table(model, NULL, "Result", out);
  print_output_table(model, TRIAL_AXIS, "Column of `export trials`", out);
  print_output_table(model, STEP_AXIS, "Column of `export steps`", out);
}

void describe_model(const Model *model, bool markdown, FILE *out) {
  g_autoptr(GPtrArray) keys = keys_of(model);
  (markdown ? print_markdown : print_for_terminal)(model, keys, out);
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
