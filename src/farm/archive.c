#include "farm/archive.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "farm/model_names.h"
#include "store/checkpoints.h"
#include "store/model_order.h"

/* A flush stalls rank 0, so flushes are spaced to take under 1% of its time. */
static const double SYNC_SECONDS = 1, SYNC_SPACING = 100;

Archive *archive_create(Workspace *workspace, const char *model_pattern) {
  Archive *archive = g_new0(Archive, 1);
  archive->workspace = workspace;
  archive->model_pattern = model_pattern;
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

static Status publish_model(Dataset *model) {
  TRY(model_order_write(model));
  return dataset_publish(model);
}

Status archive_record(Archive *archive, int job, const void *record, size_t bytes) {
  Dataset *model = g_hash_table_lookup(archive->models, GINT_TO_POINTER(job));
  const Status published = model ? publish_model(model) : PERCEPT_OK;
  g_hash_table_remove(archive->models, GINT_TO_POINTER(job));
  const double start = clock_seconds();
  TRY(workspace_add(archive->workspace, job, record, bytes));
  archive->journal_seconds += clock_seconds() - start;
  return published;
}

void archive_drop_checkpoint(Archive *archive, int job) {
  if (!g_hash_table_size(archive->checkpoints)) return;
  g_autofree char *path =
      checkpoint_path(archive->workspace->output, archive->workspace->study, job);
  if (g_hash_table_remove(archive->checkpoints, path)) unlink(path);
}

/* A model of an earlier revision is kept beside the new one. */
static Status start_model(const Archive *archive, int job, Dataset **model) {
  const Workspace *workspace = archive->workspace;
  g_autofree char *path = NULL;
  TRY(model_path(archive->model_pattern, workspace, job, &path));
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
  if (archive->workspace->done[job]) return PERCEPT_OK; /* its record has arrived first */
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
  archive->journal_seconds += taken;
  archive->next_sync = start + CLAMP(SYNC_SPACING * taken, SYNC_SECONDS, 30 * SYNC_SECONDS);
  return status;
}
