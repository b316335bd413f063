/* Finds what a user has added to a result file, and a new file would not have. */
#include "base/text.h"
#include "store/results.h"

/* Beside those of the manifest. Format 1 had Conventions, and xarray adds coordinates. */
#define OTHER_NAMES                                                                                \
  "format_version kind source version commit builds last_job Conventions coordinates setting run " \
  "detail_run trial_table_number trial_cell_number"

static bool is_output_or_axis(const Model *model, const char *name) {
  g_autoptr(GArray) outputs = stored_outputs(model);
  for (guint o = 0; o < outputs->len; o++) {
    const Output *output = &g_array_index(outputs, Output, o);
    if (g_str_equal(output->name, name) || !g_strcmp0(output->axes[0], name) ||
        !g_strcmp0(output->axes[1], name))
      return true;
  }
  return false;
}

static bool is_ours(const Results *file, const char *name) {
  g_autofree const char **keys = design_varied_keys(file->study);
  return text_listed(OTHER_NAMES, name) || bundle_get(file->manifest, name, NULL) ||
         g_strv_contains(keys, name) || is_output_or_axis(file->study->model, name);
}

static void append_others(const Results *file, char *const *names, GString *list) {
  for (; *names; names++)
    if (!is_ours(file, *names))
      g_string_append_printf(list, "%s'%s'", list->len ? ", " : "", *names);
}

Status results_additions(const Results *file, char **names) {
  g_autoptr(Dataset) stored = NULL; /* the results' own may be a reordered copy */
  g_auto(GStrv) variables = NULL;
  g_auto(GStrv) attributes = NULL;
  TRY(dataset_open(file->path, "results", &stored));
  TRY(dataset_list_variables(stored, &variables));
  TRY(dataset_list_attributes(stored, &attributes));
  g_autoptr(GString) list = g_string_new(NULL);
  append_others(file, variables, list);
  append_others(file, attributes, list);
  *names = list->len ? g_strdup(list->str) : NULL;
  return PERCEPT_OK;
}
