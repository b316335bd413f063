#include "farm/archive.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

/* A flush stalls rank 0, so flushes are spaced to take under 1% of its time. */
static const double SYNC_SECONDS = 1, SYNC_SPACING = 100;

struct Archive {
  Workspace *workspace;
  const char *model_pattern;
  GHashTable *models, *checkpoints; /* of the jobs under way */
  double next_sync, seconds;
};

Archive *archive_create(Workspace *workspace, const char *model_pattern) {
  Archive *archive = g_new0(Archive, 1);
  archive->workspace = workspace;
  archive->model_pattern = model_pattern;
  archive->models = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)dataset_destroy);
  archive->checkpoints = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)journal_destroy);
  archive->next_sync = clock_seconds() + SYNC_SECONDS;
  return archive;
}

void archive_destroy(Archive *archive) {
  if (!archive) return;
  g_hash_table_unref(archive->models);
  g_hash_table_unref(archive->checkpoints);
  g_free(archive);
}

static char *model_path(const Archive *archive, int job) {
  const int runs = design_runs(archive->workspace->study);
  g_autofree char *cell = g_strdup_printf("%d", job / runs);
  g_autofree char *run = g_strdup_printf("%d", job % runs);
  GString *path = g_string_new(archive->model_pattern);
  g_string_replace(path, "{cell}", cell, 0);
  g_string_replace(path, "{run}", run, 0);
  return g_string_free(path, FALSE);
}

/* The study of one cell, which is all that a model file records. */
static char *cell_study(const Archive *archive, int job) {
  const Study *study = archive->workspace->study;
  const Parameters parameters = design_parameters(study, job / design_runs(study));
  g_autoptr(Study) single = study_create(study->model);
  for (int key = 0; key < parameters.count; key++)
    if (!g_str_equal(study->keys[key]->name, "runs"))
      study_set(single, study->keys[key]->name, parameters.values[key]->text, (Source){0});
  return study_format(single);
}

static char *run_text(const Archive *archive, int job) {
  return g_strdup_printf("%d", job % design_runs(archive->workspace->study));
}

/* Whether the file at the job's model path is that job's model. */
static bool has_model(const Archive *archive, int job) {
  g_autofree char *path = model_path(archive, job);
  g_autoptr(Dataset) dataset = NULL;
  if (dataset_open(path, "model", &dataset) != PERCEPT_OK) return false;
  g_autofree char *study = dataset_attribute(dataset, "study");
  g_autofree char *run = dataset_attribute(dataset, "run");
  g_autofree char *inputs = dataset_attribute(dataset, "input_checksums");
  g_autofree char *expected_study = cell_study(archive, job);
  g_autofree char *expected_run = run_text(archive, job);
  g_autoptr(Bundle) manifest = bundle_create();
  bundle_add_text(manifest, "input_checksums", inputs);
  return g_str_equal(study, expected_study) && g_str_equal(run, expected_run) &&
         manifest_check_inputs(manifest, archive->workspace->manifest) == PERCEPT_OK;
}

Status archive_check_models(const Archive *archive, const GArray *jobs, bool overwrite) {
  if (!archive->model_pattern) return PERCEPT_OK;
  const Workspace *workspace = archive->workspace;
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int job = 0; job < design_jobs(workspace->study); job++)
    REQUIRE(g_hash_table_add(seen, model_path(archive, job)),
            "--save-model must give each run its own file, such as model-{cell}-{run}.nc");
  for (guint i = 0; i < jobs->len; i++) {
    const int job = g_array_index(jobs, int, i);
    g_autofree char *path = model_path(archive, job);
    REQUIRE(!path_same(path, workspace->output), "the model and the results are both %s", path);
    TRY(file_check_output(path, overwrite || (path_exists(path) && has_model(archive, job))));
  }
  return PERCEPT_OK;
}

bool archive_has(const Archive *archive, int job) {
  return archive->workspace->done[job] && (!archive->model_pattern || has_model(archive, job));
}

Status archive_record(Archive *archive, int job, const void *record, size_t bytes) {
  Dataset *model = g_hash_table_lookup(archive->models, GINT_TO_POINTER(job));
  const Status published = model ? dataset_publish(model) : PERCEPT_OK;
  g_hash_table_remove(archive->models, GINT_TO_POINTER(job));
  const double start = clock_seconds();
  TRY(workspace_add(archive->workspace, job, record, bytes));
  archive->seconds += clock_seconds() - start;
  if (published == PERCEPT_OK && g_hash_table_remove(archive->checkpoints, GINT_TO_POINTER(job))) {
    g_autofree char *path = workspace_checkpoint_path(archive->workspace, job);
    unlink(path);
  }
  return published;
}

static Status start_model(const Archive *archive, int job, Dataset **model) {
  const Bundle *manifest = archive->workspace->manifest;
  g_autofree char *path = model_path(archive, job);
  g_autofree char *study = cell_study(archive, job);
  g_autofree char *run = run_text(archive, job);
  TRY(dataset_create(path, "model", model));
  for (const char *const *field = MANIFEST_FIELDS; *field; field++)
    TRY(dataset_set_attribute(*model, NULL, *field,
                              g_str_equal(*field, "study") ? study
                                                           : bundle_text(manifest, *field)));
  return dataset_set_attribute(*model, NULL, "run", run);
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
  *checkpoint = g_hash_table_lookup(archive->checkpoints, GINT_TO_POINTER(job));
  g_autofree char *path = workspace_checkpoint_path(archive->workspace, job);
  if (*checkpoint || (!create && !path_exists(path))) return PERCEPT_OK;
  const Status status = journal_open(path, JOURNAL_APPEND, checkpoint);
  g_hash_table_insert(archive->checkpoints, GINT_TO_POINTER(job), *checkpoint);
  return status;
}

Status archive_save_piece(Archive *archive, int job, const void *piece, size_t bytes) {
  Journal *checkpoint = NULL;
  if (archive->workspace->done[job]) return PERCEPT_OK; /* overtaken by the record */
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
