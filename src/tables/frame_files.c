#include "tables/frame_files.h"

#include <glib.h>

char *folder_of_paths_in(const char *path) {
  return g_str_has_suffix(path, ".dataframe.csv") ? NULL : g_path_get_dirname(path);
}
