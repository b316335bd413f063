#include "tables/frame_files.h"

#include <glib.h>

#define FOLDER "percept-inputs/"

const char *frame_name(const char *path) {
  const char *folder = g_strrstr(path, FOLDER);
  if (!folder || (folder > path && folder[-1] != '/')) return NULL;
  const char *name = folder + strlen(FOLDER);
  return strchr(name, '/') ? NULL : name;
}

char *folder_of_paths_in(const char *path) {
  return g_str_has_suffix(path, ".dataframe.csv") ? NULL : g_path_get_dirname(path);
}
