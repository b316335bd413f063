#include "farm/model_names.h"

static Status fill_in(const char *name, const Workspace *workspace, int job, char **text) {
  const Study *study = workspace->study;
  const int cell = job / design_runs(study);
  int key = 0;
  if (g_str_equal(name, "run")) *text = g_strdup_printf("%d", job % design_runs(study));
  if (g_str_equal(name, "cell")) *text = g_strdup_printf("%d", workspace->cell_numbers[cell]);
  if (g_str_equal(name, "setting") && study->setting_count)
    *text = g_strdup_printf("%d", design_level(study, cell, 0));
  if (*text) return PERCEPT_OK;
  TRY(study_find_key(study, name, &key));
  const Parameters parameters = design_parameters(study, cell);
  /* A level that is itself a path must not lead to another folder. */
  *text = g_strdelimit(g_strdup(parameter_at(&parameters, key)->text), "/", '_');
  if (strspn(*text, ".") == strlen(*text)) g_strdelimit(*text, ".", '_');
  return PERCEPT_OK;
}

Status model_path(const char *pattern, const Workspace *workspace, int job, char **path) {
  g_autoptr(GString) filled = g_string_new(NULL);
  for (const char *at = pattern; *at; at++) {
    const size_t length = *at == '{' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
    if (!length || at[1 + length] != '}') {
      g_string_append_c(filled, *at);
      continue;
    }
    g_autofree char *name = g_strndup(at + 1, length);
    g_autofree char *text = NULL;
    TRY_AT(fill_in(name, workspace, job, &text), "--save-model %s: ", pattern);
    g_string_append(filled, text);
    at += length + 1;
  }
  *path = g_strdup(filled->str);
  return PERCEPT_OK;
}
