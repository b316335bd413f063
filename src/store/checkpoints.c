#include "store/checkpoints.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"

#define INFIX ".checkpoint-"

char *checkpoint_path(const char *output, const Study *study, int job) {
  const int runs = design_runs(study);
  const Parameters parameters = design_parameters(study, job / runs);
  const uint64_t identity = design_training_identity(&parameters) + study->model->revision;
  return g_strdup_printf("%s" INFIX "%016" PRIx64 "-%d", output, identity, job % runs);
}

Status checkpoints_list(const char *output, GPtrArray **paths) {
  g_autofree char *folder = g_path_get_dirname(output);
  g_autofree char *name = g_path_get_basename(output);
  g_autofree char *prefix = g_strconcat(name, INFIX, NULL);
  *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) names = NULL;
  TRY(folder_names(folder, &names));
  for (guint i = 0; i < names->len; i++)
    if (g_str_has_prefix(names->pdata[i], prefix))
      g_ptr_array_add(*paths, g_build_filename(folder, names->pdata[i], NULL));
  return PERCEPT_OK;
}

Status checkpoints_remove(const char *output) {
  g_autoptr(GPtrArray) paths = NULL;
  TRY(checkpoints_list(output, &paths));
  for (guint i = 0; i < paths->len; i++)
    ENSURE(unlink(paths->pdata[i]) == 0 || errno == ENOENT, "%s: cannot remove: %s",
           (char *)paths->pdata[i], g_strerror(errno));
  return PERCEPT_OK;
}
