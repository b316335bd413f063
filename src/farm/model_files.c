#include "farm/model_files.h"

#include <errno.h>

#include "base/files.h"
#include "farm/model_names.h"
#include "store/saved_model.h"

static bool share_network(const Study *study, int one, int other) {
  const int runs = design_runs(study);
  const Parameters a = design_parameters(study, one / runs),
                   b = design_parameters(study, other / runs);
  return one % runs == other % runs && design_training_identity(&a) == design_training_identity(&b);
}

static Status find_owners(const ModelFiles *self, bool *owns) {
  const Study *study = self->workspace->study;
  const int *numbers = self->workspace->cell_numbers, runs = design_runs(study);
  g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int job = 0; job < design_jobs(study); job++) {
    g_autofree char *path = NULL;
    TRY(model_path(self->pattern, self->workspace, job, &path));
    void *found = NULL;
    if (g_hash_table_lookup_extended(owners, path, NULL, &found)) {
      const int owner = GPOINTER_TO_INT(found);
      REQUIRE(share_network(study, owner, job),
              "--save-model must give each network its own file, such as model-{cell}-{run}.nc");
      if (numbers[owner / runs] < numbers[job / runs]) continue;
      owns[owner] = false;
    }
    owns[job] = true;
    g_hash_table_insert(owners, g_steal_pointer(&path), GINT_TO_POINTER(job));
  }
  return PERCEPT_OK;
}

/* Finds whether the file at `path` can stay. Fails if it holds anything but the job's network. */
static Status inspect(const ModelFiles *self, int job, const char *path, bool *stays) {
  const Workspace *workspace = self->workspace;
  const Study *study = workspace->study;
  bool is_netcdf = false;
  TRY(dataset_recognise(path, &is_netcdf));
  REQUIRE(is_netcdf, "%s already exists and is no model; choose another name for --save-model",
          path);
  g_autoptr(SavedModel) saved = NULL;
  TRY_AT(saved_model_open(path, (const Model *[]){study->model, NULL}, &saved),
         "--save-model: %s already exists: ", path);
  const Parameters its = design_parameters(saved->study, 0);
  const Parameters ours = design_parameters(study, job / design_runs(study));
  const Likeness likeness = design_compare_run(&its, &ours, saved->run);
  REQUIRE(saved->run == job % design_runs(study) && likeness != OTHER_NETWORK &&
              manifest_check_inputs(saved->attributes, workspace->manifest) == PERCEPT_OK,
          "%s already exists and holds another network; choose another name for --save-model",
          path);
  const int revision = manifest_revision(workspace->manifest);
  REQUIRE(saved->revision <= revision, "--save-model: %s was made by a newer percept", path);
  if (!workspace->done[job] || likeness != SAME_RUN) return PERCEPT_OK;
  bool outdated = false;
  if (saved->revision < revision)
    TRY(earlier_is_outdated(&workspace->earlier, study, self->assets, job, saved->revision,
                            &outdated));
  *stays = !outdated;
  return PERCEPT_OK;
}

static Status check_file(const ModelFiles *self, int job, bool overwrite, bool *stays) {
  const Workspace *workspace = self->workspace;
  g_autofree char *path = NULL;
  TRY(model_path(self->pattern, self->workspace, job, &path));
  g_autofree char *folder = g_path_get_dirname(path);
  REQUIRE(!path_same(path, workspace->output) && !path_same(path, workspace->journal_path),
          "the model and the results are both %s", path);
  TRY(input_guard_check(self->inputs, path));
  REQUIRE(g_mkdir_with_parents(folder, 0777) == 0, "%s: cannot write: %s", path, g_strerror(errno));
  TRY(file_check_output(path, true));
  bool exists = false;
  TRY(path_probe(path, &exists));
  if (overwrite || !exists) return PERCEPT_OK;
  const Status status = inspect(self, job, path, stays);
  /* A job that replaces an output goes on replacing its models when it is resumed. */
  return status == PERCEPT_BAD_INPUT && workspace->earlier.replaces ? PERCEPT_OK : status;
}

Status model_files_find_missing(const ModelFiles *self, bool overwrite, const bool *wanted,
                                bool *saves) {
  TRY(find_owners(self, saves));
  for (int job = 0; job < design_jobs(self->workspace->study); job++) {
    bool stays = false;
    if (saves[job] && wanted[job]) TRY(check_file(self, job, overwrite, &stays));
    saves[job] &= wanted[job] && !stays;
  }
  return PERCEPT_OK;
}
