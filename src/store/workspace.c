#include "store/workspace.h"

#include <unistd.h>

#include "base/files.h"
#include "store/checkpoints.h"
#include "store/writer.h"

Status workspace_open(const char *output, const Study *study, bool overwrite, Workspace **opened) {
  Workspace *self = *opened = g_new(Workspace, 1);
  *self = (Workspace){
      .output = path_follow(output), .journal_path = journal_path_of(output), .study = study};
  TRY(file_check_output(output, true));
  TRY(file_check_replaceable(self->journal_path));
  TRY(lock_acquire(self->output, &self->lock));
  return earlier_find(self->output, self->journal_path, overwrite, study, &self->earlier);
}

void workspace_number_cells(Workspace *self, const Results *earlier, const int *cells) {
  const int count = design_cells(self->study), earlier_count = design_cells(earlier->study);
  g_autofree int *before = manifest_cell_numbers(earlier->manifest, earlier_count);
  memset(self->cell_numbers, -1, count * sizeof(int));
  int next = 0;
  for (int cell = 0; cell < earlier_count; cell++) {
    self->cell_numbers[cells[cell]] = before[cell];
    next = MAX(next, before[cell] + 1);
  }
  for (int cell = 0; cell < count; cell++)
    if (self->cell_numbers[cell] < 0) self->cell_numbers[cell] = next++;
  manifest_set_cell_numbers(self->manifest, self->cell_numbers, count);
}

Status workspace_match(Workspace *self, Bundle *manifest, Assets *assets) {
  self->manifest = manifest;
  TRY(earlier_match(&self->earlier, self->study, manifest, assets));
  self->done = g_steal_pointer(&self->earlier.done);
  self->cell_numbers = manifest_cell_numbers(manifest, design_cells(self->study));
  const EarlierPart *latest = earlier_latest(&self->earlier);
  if (latest) workspace_number_cells(self, latest->results, latest->cells);
  self->resumed = self->earlier.journal.results != NULL;
  return PERCEPT_OK;
}

bool workspace_is_current(const Workspace *self) {
  const Results *file = self->earlier.file.results;
  if (!file || self->earlier.journal.results || !study_equal(self->study, file->study))
    return false;
  /* Parts are merged only if they are of one revision. */
  return !bundle_text(self->manifest, "shard")[0] ||
         file->revision == manifest_revision(self->manifest);
}

char *backup_path_of(const char *path, int revision) {
  return g_strdup_printf("%s.revision-%d", path, revision);
}

static Status back_up(const Workspace *self, const EarlierPart *part) {
  if (!part->outdated) return PERCEPT_OK;
  g_autofree char *backup = backup_path_of(self->output, part->results->revision);
  g_autofree char *journal = journal_path_of(backup);
  return file_copy(part->results->path, part->results->journal ? journal : backup);
}

/* The name has the checksum, so that the copy never replaces that of another edit. */
static Status keep_additions(const Workspace *self) {
  if (!self->earlier.additions) return PERCEPT_OK;
  g_autofree char *checksum = NULL;
  TRY(file_checksum(self->output, &checksum));
  g_autofree char *backup = g_strdup_printf("%s.edited-%.8s", self->output, checksum);
  TRY(file_copy(self->output, backup));
  fprintf(stderr,
          WARNING_PREFIX
          "the new %s will lack what was added to it (%s), so the present one is kept as %s.\n",
          self->output, self->earlier.additions, backup);
  return PERCEPT_OK;
}

typedef struct {
  Workspace *workspace;
  const Study *source;
  const int *cells;
} Import;

static Status import_record(int job, const Bundle *record, void *context) {
  const Import *import = context;
  g_autoptr(GBytes) packed = bundle_pack(record);
  job = design_embedded_job(import->source, import->workspace->study, import->cells, job);
  return workspace_add(import->workspace, job, g_bytes_get_data(packed, NULL),
                       g_bytes_get_size(packed));
}

Status workspace_import(Workspace *self, Results *results) {
  if (!results) return PERCEPT_OK;
  g_autofree int *cells = NULL;
  TRY(design_embed(results->study, self->study, &cells));
  return results_each_record(results, NULL, import_record, &(Import){self, results->study, cells});
}

/* A new journal takes the old one's place only when it has all of the earlier records. */
static Status write_new_journal(Workspace *self) {
  g_autofree char *partial = file_partial_path(self->journal_path);
  bundle_remove(self->manifest, "format_version");
  bundle_add_int(self->manifest, "format_version", FORMAT_VERSION);
  if (self->earlier.replaces)
    bundle_set_text(self->manifest, MANIFEST_REPLACES, self->earlier.replaces);
  TRY(journal_open(partial, JOURNAL_REPLACE, &self->journal));
  for (int copy = 0; copy < 2; copy++) /* twice, since without it no record can be used */
    TRY(journal_append_bundle(self->journal, MANIFEST_ENTRY, self->manifest));
  TRY(workspace_import(self, self->earlier.journal.results));
  TRY(workspace_import(self, self->earlier.file.results));
  TRY(journal_sync(self->journal));
  TRY(file_publish(self->journal_path));
  journal_rename(self->journal, self->journal_path);
  return PERCEPT_OK;
}

static bool can_append(const Workspace *self) {
  const Results *journal = self->earlier.journal.results;
  return journal && !journal_damage(journal->journal) &&
         bundle_int(journal->manifest, "format_version") == FORMAT_VERSION &&
         journal->revision == manifest_revision(self->manifest) &&
         study_equal(self->study, journal->study) &&
         (!self->earlier.file.results || results_cover(journal, self->earlier.file.results));
}

Status workspace_start(Workspace *self) {
  TRY(back_up(self, &self->earlier.file));
  TRY(back_up(self, &self->earlier.journal));
  TRY(keep_additions(self));
  TRY(lock_check(self->lock));
  if (!self->resumed) TRY(checkpoints_remove(self->output));
  if (can_append(self)) {
    TRY(journal_continue(self->earlier.journal.results->journal));
    self->journal = g_steal_pointer(&self->earlier.journal.results->journal);
  } else {
    TRY(write_new_journal(self));
  }
  earlier_clear(&self->earlier);
  return PERCEPT_OK;
}

Status workspace_add(Workspace *self, int job, const void *record, size_t bytes) {
  if (journal_has(self->journal, record_entry(job))) return PERCEPT_OK;
  TRY(lock_check(self->lock));
  TRY(journal_append(self->journal, record_entry(job), record, bytes));
  self->done[job] = true;
  return PERCEPT_OK;
}

/* Failures are ignored: the next job sees that the output has all that a leftover file does. */
void workspace_tidy(Workspace *self) {
  g_clear_pointer(&self->journal, journal_destroy);
  (void)checkpoints_remove(self->output);
  unlink(self->journal_path);
}

Status workspace_finish(Workspace *self, const char *const *attributes) {
  g_autoptr(Dataset) dataset = NULL;
  TRY(lock_check(self->lock));
  TRY(dataset_create(self->output, "results", &dataset));
  for (; attributes && *attributes; attributes += 2)
    TRY(dataset_set_attribute(dataset, NULL, attributes[0], attributes[1]));
  TRY(results_write(self->study, self->manifest, self->journal, WITH_ROWS, dataset));
  TRY(lock_check(self->lock));
  TRY(dataset_publish(dataset));
  workspace_tidy(self);
  return PERCEPT_OK;
}

void workspace_destroy(Workspace *self) {
  if (!self) return;
  g_autofree char *unpublished = file_partial_path(self->journal_path);
  if (self->lock && lock_is_held(self->lock)) unlink(unpublished);
  journal_destroy(self->journal);
  earlier_clear(&self->earlier);
  lock_destroy(self->lock);
  bundle_destroy(self->manifest);
  g_free(self->output);
  g_free(self->journal_path);
  g_free(self->cell_numbers);
  g_free(self->done);
  g_free(self);
}
