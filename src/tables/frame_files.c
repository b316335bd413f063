#include "tables/frame_files.h"

#include <glib.h>
#include <stdbool.h>

char *folder_of_paths_in(const char *path) {
  return g_str_has_suffix(path, ".dataframe.csv") ? NULL : g_path_get_dirname(path);
}

char *folder_of_cell(const char *table_path, const char *usual, const char *cell) {
  const bool is_array = !usual && g_str_has_prefix(cell, "percept-array-");
  return is_array ? g_path_get_dirname(table_path) : g_strdup(usual);
}
