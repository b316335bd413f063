#include "store/saved_model.h"

static char *cell_study(const Study *study, int cell) {
  const Parameters parameters = design_parameters(study, cell);
  g_autoptr(Study) single = study_create(study->model);
  for (int key = 0; key < parameters.count; key++)
    if (!g_str_equal(study_key(study, key)->name, "runs"))
      study_set(single, study_key(study, key)->name, parameter_at(&parameters, key)->text,
                (Source){0});
  return study_format(single);
}

Status saved_model_create(const char *path, const Study *study, const Bundle *manifest, int job,
                          Dataset **file) {
  g_autofree char *yaml = cell_study(study, job / design_runs(study));
  g_autofree char *run = g_strdup_printf("%d", job % design_runs(study));
  TRY(dataset_create(path, "model", file));
  const char *const copied[] = {"model", "revision",   "input_checksums",
                                "notes", "kernel_set", "shard"};
  for (size_t i = 0; i < G_N_ELEMENTS(copied); i++)
    TRY(dataset_set_attribute(*file, NULL, copied[i], bundle_text(manifest, copied[i])));
  TRY(dataset_set_attribute(*file, NULL, "study", yaml));
  return dataset_set_attribute(*file, NULL, "run", run);
}

static Status describe(const Model *const *models, SavedModel *saved) {
  const Bundle *attributes = saved->attributes;
  guint64 run = 0;
  REQUIRE(g_ascii_string_to_unsigned(bundle_text(attributes, "run"), 10, 0, MAX_RUNS, &run, NULL),
          "%s does not say which run it is", saved->path);
  saved->run = (int)run;
  saved->revision = manifest_revision(attributes);
  return manifest_study(attributes, saved->path, models, &saved->study);
}

Status saved_model_open(const char *path, const Model *const *models, SavedModel **opened) {
  static const char *const NAMES[] = {"study", "run", "revision", "input_checksums", NULL};
  SavedModel *saved = *opened = g_new(SavedModel, 1);
  *saved = (SavedModel){.path = g_strdup(path), .attributes = bundle_create()};
  bundle_add_text(saved->attributes, "path", path);
  TRY(dataset_open(path, "model", &saved->file));
  TRY(dataset_read_attributes(saved->file, NAMES, saved->attributes));
  return describe(models, saved);
}

Status saved_model_share(const Model *const *models, MPI_Comm comm, SavedModel **shared) {
  SavedModel *saved = *shared = *shared ? *shared : g_new0(SavedModel, 1);
  comm_broadcast(comm, 0, &saved->attributes);
  if (saved->study) return PERCEPT_OK;
  saved->path = g_strdup(bundle_text(saved->attributes, "path"));
  return describe(models, saved);
}

void saved_model_destroy(SavedModel *saved) {
  if (!saved) return;
  dataset_destroy(saved->file);
  study_destroy(saved->study);
  bundle_destroy(saved->attributes);
  g_free(saved->path);
  g_free(saved);
}
