#include "farm/archive.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "farm/model_names.h"
#include "store/checkpoints.h"
#include "store/saved_model.h"

/* A flush stalls rank 0, so flushes are spaced to take under 1% of its time. */
static const double SYNC_SECONDS = 1, SYNC_SPACING = 100;

struct Archive {
  Workspace *workspace;
  const char *model_pattern;
  bool keeps_models;                /* those that are there belong to earlier work on this output */
  GHashTable *models, *checkpoints; /* that are being written: by job, and by path */
  double next_sync, seconds;
};

Archive *archive_create(Workspace *workspace, const char *model_pattern) {
  Archive *archive = g_new0(Archive, 1);
  archive->workspace = workspace;
  archive->model_pattern = model_pattern;
  archive->keeps_models = earlier_latest(&workspace->earlier) && !workspace->earlier.replaces;
  archive->models = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)dataset_destroy);
  archive->checkpoints =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)journal_destroy);
  archive->next_sync = clock_seconds() + SYNC_SECONDS;
  return archive;
}

void archive_destroy(Archive *archive) {
  if (!archive) return;
  g_hash_table_unref(archive->models);
  g_hash_table_unref(archive->checkpoints);
  g_free(archive);
}

static char *path_of_model(const Archive *archive, int job) {
  const Workspace *workspace = archive->workspace;
  return model_path(archive->model_pattern, workspace->study, workspace->cell_numbers, job);
}

/* The same for the jobs of one task, and for no others. */
static uint64_t network_identity(const Study *study, int job) {
  const Parameters parameters = design_parameters(study, job / design_runs(study));
  return design_training_identity(&parameters) + job % design_runs(study);
}

/* Fails if another file is at the job's model path. */
static Status find_model(const Archive *archive, int job, const char *path, bool *found) {
  const Workspace *workspace = archive->workspace;
  bool is_netcdf = false;
  TRY(path_probe(path, found));
  if (!*found) return PERCEPT_OK;
  TRY(dataset_recognise(path, &is_netcdf));
  REQUIRE(is_netcdf, "%s already exists and is no model; choose another name for --save-model",
          path);
  g_autoptr(SavedModel) saved = NULL;
  TRY_AT(saved_model_open(path, (const Model *[]){workspace->study->model, NULL}, &saved),
         "--save-model: %s already exists: ", path);
  const Parameters parameters = design_parameters(saved->study, 0);
  g_autoptr(Bundle) inputs = bundle_create();
  bundle_add_text(inputs, "input_checksums", saved->checksums);
  REQUIRE(design_training_identity(&parameters) + saved->run ==
                  network_identity(workspace->study, job) &&
              manifest_check_inputs(inputs, workspace->manifest) == PERCEPT_OK,
          "%s already exists and holds another network; choose another name for --save-model",
          path);
  return PERCEPT_OK;
}

static Status check_model_names(const Archive *archive) {
  const Study *study = archive->workspace->study;
  TRY(model_pattern_check(archive->model_pattern, study));
  g_autoptr(GHashTable) networks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int job = 0; job < design_jobs(study); job++) {
    g_autofree char *path = path_of_model(archive, job);
    void *network = GSIZE_TO_POINTER(network_identity(study, job));
    REQUIRE(!g_hash_table_contains(networks, path) ||
                g_hash_table_lookup(networks, path) == network,
            "--save-model must give each network its own file, such as model-{cell}-{run}.nc");
    g_hash_table_insert(networks, g_steal_pointer(&path), network);
  }
  return PERCEPT_OK;
}

static Status check_model(const Archive *archive, int job, InputGuard *inputs, bool overwrite,
                          bool *found) {
  const Workspace *workspace = archive->workspace;
  g_autofree char *path = path_of_model(archive, job);
  REQUIRE(!path_same(path, workspace->output) && !path_same(path, workspace->journal_path),
          "the model and the results are both %s", path);
  TRY(input_guard_check(inputs, path));
  TRY(file_check_output(path, true));
  /* A job that replaces an output goes on replacing its models when it is resumed. */
  const Status status = overwrite ? PERCEPT_OK : find_model(archive, job, path, found);
  if (status != PERCEPT_BAD_INPUT || !workspace->earlier.replaces) return status;
  *found = false;
  return PERCEPT_OK;
}

Status archive_find_missing(const Archive *archive, InputGuard *inputs, bool overwrite,
                            bool *wanted) {
  const Workspace *workspace = archive->workspace;
  if (archive->model_pattern) TRY(check_model_names(archive));
  for (int job = 0; job < design_jobs(workspace->study); job++) {
    bool has_model = !archive->model_pattern;
    if (wanted[job] && archive->model_pattern)
      TRY(check_model(archive, job, inputs, overwrite, &has_model));
    wanted[job] &= !(workspace->done[job] && has_model);
  }
  return PERCEPT_OK;
}

Status archive_record(Archive *archive, int job, const void *record, size_t bytes) {
  Dataset *model = g_hash_table_lookup(archive->models, GINT_TO_POINTER(job));
  const Status published = model ? dataset_publish(model) : PERCEPT_OK;
  g_hash_table_remove(archive->models, GINT_TO_POINTER(job));
  const double start = clock_seconds();
  TRY(workspace_add(archive->workspace, job, record, bytes));
  archive->seconds += clock_seconds() - start;
  return published;
}

void archive_drop_checkpoint(Archive *archive, int job) {
  if (!g_hash_table_size(archive->checkpoints)) return;
  g_autofree char *path =
      checkpoint_path(archive->workspace->output, archive->workspace->study, job);
  if (g_hash_table_remove(archive->checkpoints, path)) unlink(path);
}

/* Leaves `*model` NULL if the file is to stay: saved again for a new test condition, it would have
   that condition's keys. A model of an earlier revision is kept beside the new one. */
static Status start_model(const Archive *archive, int job, Dataset **model) {
  const Workspace *workspace = archive->workspace;
  g_autofree char *path = path_of_model(archive, job);
  g_autoptr(SavedModel) old = NULL;
  bool exists = false;
  TRY(path_probe(path, &exists));
  const Status opened =
      exists ? saved_model_open(path, (const Model *[]){workspace->study->model, NULL}, &old)
             : PERCEPT_BAD_INPUT;
  if (opened == PERCEPT_FAILED) return opened;
  if (opened == PERCEPT_OK && old->revision < manifest_revision(workspace->manifest)) {
    g_autofree char *backup = backup_path_of(path, old->revision);
    TRY(file_copy(path, backup));
  } else if (opened == PERCEPT_OK && archive->keeps_models) {
    return PERCEPT_OK;
  }
  return saved_model_create(path, workspace->study, workspace->manifest, job, model);
}

Status archive_model_block(Archive *archive, int job, const void *block, size_t bytes) {
  void *key = GINT_TO_POINTER(job), *model = NULL;
  Status status = PERCEPT_OK;
  if (!g_hash_table_lookup_extended(archive->models, key, NULL, &model)) {
    status = start_model(archive, job, (Dataset **)&model);
    g_hash_table_insert(archive->models, key, model);
  }
  g_autoptr(Bundle) packed = bundle_unpack(block, bytes);
  if (model && status == PERCEPT_OK) status = dataset_write_packed(model, packed);
  /* A model that lost a block must never be published. */
  if (status != PERCEPT_OK) g_hash_table_insert(archive->models, key, NULL);
  return status;
}

static Status open_checkpoint(Archive *archive, int job, bool create, Journal **checkpoint) {
  g_autofree char *path =
      checkpoint_path(archive->workspace->output, archive->workspace->study, job);
  *checkpoint = g_hash_table_lookup(archive->checkpoints, path);
  bool wanted = create;
  if (!*checkpoint && !wanted) TRY(path_probe(path, &wanted));
  if (*checkpoint || !wanted) return PERCEPT_OK;
  g_autoptr(Journal) opened = NULL;
  TRY(journal_open(path, JOURNAL_APPEND, &opened));
  *checkpoint = g_steal_pointer(&opened);
  g_hash_table_insert(archive->checkpoints, g_steal_pointer(&path), *checkpoint);
  return PERCEPT_OK;
}

Status archive_save_piece(Archive *archive, int job, const void *piece, size_t bytes) {
  Journal *checkpoint = NULL;
  if (archive->workspace->done[job]) return PERCEPT_OK; /* overtaken by the record */
  TRY(lock_check(archive->workspace->lock));
  TRY(open_checkpoint(archive, job, true, &checkpoint));
  return journal_append(checkpoint, journal_span(checkpoint), piece, bytes);
}

Status archive_load_piece(Archive *archive, int job, int index, Bundle **piece) {
  Journal *checkpoint = NULL;
  TRY(open_checkpoint(archive, job, false, &checkpoint));
  if (!checkpoint || index >= journal_span(checkpoint)) return PERCEPT_OK;
  if (journal_has(checkpoint, index)) return journal_load(checkpoint, index, piece);
  *piece = bundle_create(); /* a damaged piece holds no work, but more may follow */
  bundle_add_int(*piece, "damaged", 1);
  return PERCEPT_OK;
}

Status archive_sync(Archive *archive, bool now) {
  const double start = clock_seconds();
  if (!now && start < archive->next_sync) return PERCEPT_OK;
  const Status status = journal_sync(archive->workspace->journal);
  const double taken = clock_seconds() - start;
  archive->seconds += taken;
  archive->next_sync = start + CLAMP(SYNC_SPACING * taken, SYNC_SECONDS, 30 * SYNC_SECONDS);
  return status;
}

double archive_seconds(const Archive *archive) { return archive->seconds; }
