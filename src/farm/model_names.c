#include "farm/model_names.h"

#include "base/text.h"

/* The name in braces that starts at `at`, or NULL. */
static char *placeholder_at(const char *at) {
  if (*at != '{') return NULL;
  const size_t length = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_");
  return length && at[1 + length] == '}' ? g_strndup(at + 1, length) : NULL;
}

Status model_pattern_check(const char *pattern, const Study *study) {
  for (const char *at = pattern; *at; at++) {
    g_autofree char *name = placeholder_at(at);
    int key = 0;
    if (!name || text_listed(study->setting_count ? "cell run setting" : "cell run", name))
      continue;
    TRY_AT(study_find_key(study, name, &key), "--save-model %s: ", pattern);
  }
  return PERCEPT_OK;
}

static char *fill_in(const char *name, const Study *study, const int *cell_numbers, int job) {
  const int cell = job / design_runs(study);
  if (g_str_equal(name, "run")) return g_strdup_printf("%d", job % design_runs(study));
  if (g_str_equal(name, "cell")) return g_strdup_printf("%d", cell_numbers[cell]);
  if (g_str_equal(name, "setting"))
    return design_level_text(study, 0, design_level(study, cell, 0));
  const Parameters parameters = design_parameters(study, cell);
  /* A level that is itself a path must not lead to another folder. */
  char *text = g_strdelimit(g_strdup(parameter_text(&parameters, name)), "/", '_');
  return text[strspn(text, ".")] ? text : g_strdelimit(text, ".", '_');
}

char *model_path(const char *pattern, const Study *study, const int *cell_numbers, int job) {
  GString *path = g_string_new(NULL);
  for (const char *at = pattern; *at; at++) {
    g_autofree char *name = placeholder_at(at);
    if (!name) {
      g_string_append_c(path, *at);
      continue;
    }
    g_autofree char *text = fill_in(name, study, cell_numbers, job);
    g_string_append(path, text);
    at += strlen(name) + 1;
  }
  return g_string_free(path, FALSE);
}
