#include "store/workspace.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "store/writer.h"

#define CHECKPOINT_INFIX ".checkpoint-"

/* Copies records into the workspace's journal from a study with fewer runs or cells. */
typedef struct {
  Workspace *workspace;
  const int *cells; /* NULL for the same study */
  int earlier_runs;
} Import;

static int present_job(const Import *import, int job) {
  if (!import->cells) return job;
  return import->cells[job / import->earlier_runs] * design_runs(import->workspace->study) +
         job % import->earlier_runs;
}

static Status import_record(int job, const Bundle *record, void *context) {
  const Import *import = context;
  g_autoptr(GBytes) packed = bundle_pack(record);
  return workspace_add(import->workspace, present_job(import, job), g_bytes_get_data(packed, NULL),
                       g_bytes_get_size(packed));
}

static Status compare(const Workspace *workspace, const Bundle *manifest, const Study *earlier,
                      int **cells) {
  TRY(design_embed(earlier, workspace->study, cells));
  const char *was = bundle_text(manifest, "shard"),
             *now = bundle_text(workspace->manifest, "shard");
  REQUIRE(g_str_equal(was, now), "--shard was %s and is now %s", was[0] ? was : "not given",
          now[0] ? now : "not given");
  return manifest_check_inputs(manifest, workspace->manifest);
}

static Status refuse(const char *path) {
  return BAD_INPUT("%s already exists and holds other work (%s); choose another output, or replace "
                   "it with --overwrite",
                   path, error_message());
}

static bool same_study(const Workspace *workspace, const Bundle *manifest) {
  return g_str_equal(bundle_text(manifest, "study"), bundle_text(workspace->manifest, "study"));
}

/* A new journal takes the old one's place only when it has all of its records. */
static Status begin_journal(Workspace *workspace) {
  g_autofree char *path = journal_path_of(workspace->output);
  g_autofree char *partial = file_partial_path(path);
  TRY(journal_open(partial, JOURNAL_REPLACE, &workspace->journal));
  for (int copy = 0; copy < 2; copy++) /* twice, since without it no record can be used */
    TRY(journal_append_bundle(workspace->journal, MANIFEST_ENTRY, workspace->manifest));
  return PERCEPT_OK;
}

static Status publish_journal(Workspace *workspace) {
  g_autofree char *path = journal_path_of(workspace->output);
  TRY(file_publish(path));
  journal_rename(workspace->journal, path);
  return PERCEPT_OK;
}

static Status resume_journal(Workspace *workspace, const char *path, const Model *const *models) {
  g_autoptr(Journal) journal = NULL;
  g_autoptr(Bundle) manifest = NULL;
  g_autoptr(Study) earlier = NULL;
  g_autofree int *cells = NULL;
  TRY(journal_open(path, JOURNAL_READ, &journal));
  if (!journal_span(journal)) return PERCEPT_OK; /* cut short before any record */
  if (manifest_load(journal, path, &manifest) != PERCEPT_OK ||
      manifest_study(manifest, path, models, &earlier) != PERCEPT_OK ||
      compare(workspace, manifest, earlier, &cells) != PERCEPT_OK)
    return refuse(path);
  workspace->resumed = true;
  workspace->damage = journal_damage(journal);
  if (same_study(workspace, manifest) && !workspace->damage) {
    for (int job = 0; job < design_jobs(earlier); job++)
      workspace->done[job] = journal_has(journal, record_entry(job));
    return journal_open(path, JOURNAL_APPEND, &workspace->journal);
  }
  TRY(begin_journal(workspace));
  Import import = {workspace, cells, design_runs(earlier)};
  for (int job = 0; job < design_jobs(earlier); job++) {
    g_autoptr(Bundle) record = NULL;
    if (!journal_has(journal, record_entry(job))) continue;
    TRY(journal_load(journal, record_entry(job), &record));
    TRY(import_record(job, record, &import));
  }
  return publish_journal(workspace);
}

static Status find_finished(Workspace *workspace, const Model *const *models) {
  if (results_open_file(workspace->output, models, &workspace->finished) != PERCEPT_OK ||
      compare(workspace, workspace->finished->manifest, workspace->finished->study,
              &workspace->cells) != PERCEPT_OK)
    return refuse(workspace->output);
  const Study *earlier = workspace->finished->study;
  const Import import = {workspace, workspace->cells, design_runs(earlier)};
  for (int job = 0; job < design_jobs(earlier); job++)
    workspace->done[present_job(&import, job)] |= workspace->finished->finished[job] != 0;
  return PERCEPT_OK;
}

static void remove_checkpoints(const Workspace *workspace) {
  g_autofree char *folder = g_path_get_dirname(workspace->output);
  g_autofree char *name = g_path_get_basename(workspace->output);
  g_autofree char *prefix = g_strconcat(name, CHECKPOINT_INFIX, NULL);
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, entry, NULL);
    if (g_str_has_prefix(entry, prefix)) unlink(path);
  }
}

/* A journal that is newer than the output was started in order to replace it. */
static bool is_superseded(const char *output, const char *journal) {
  struct stat old, new;
  return stat(output, &old) == 0 && stat(journal, &new) == 0 &&
         (old.st_mtim.tv_sec != new.st_mtim.tv_sec ? old.st_mtim.tv_sec < new.st_mtim.tv_sec
                                                   : old.st_mtim.tv_nsec <= new.st_mtim.tv_nsec);
}

Status workspace_open(const char *output, const Study *study, const Bundle *manifest,
                      bool overwrite, Workspace **opened) {
  Workspace *workspace = *opened = g_new0(Workspace, 1);
  *workspace = (Workspace){.study = study, .manifest = manifest, .output = g_strdup(output)};
  workspace->done = g_new0(bool, design_jobs(study));
  TRY(file_check_output(output, true));
  TRY(lock_acquire(output, &workspace->lock));
  if (overwrite) return PERCEPT_OK;
  g_autofree char *journal = journal_path_of(output);
  const Model *const models[] = {study->model, NULL};
  if (path_exists(output) && !is_superseded(output, journal)) TRY(find_finished(workspace, models));
  if (path_exists(journal)) TRY(resume_journal(workspace, journal, models));
  if (path_exists(output) && !workspace->journal && !workspace->finished)
    TRY(find_finished(workspace, models));
  return PERCEPT_OK;
}

bool workspace_is_current(const Workspace *workspace) {
  return workspace->finished && !workspace->journal &&
         same_study(workspace, workspace->finished->manifest);
}

Status workspace_start(Workspace *workspace) {
  const bool fresh = !workspace->journal;
  if (fresh) remove_checkpoints(workspace);
  if (fresh) TRY(begin_journal(workspace));
  if (workspace->finished) {
    Import import = {workspace, workspace->cells, design_runs(workspace->finished->study)};
    TRY(results_each_record(workspace->finished, NULL, import_record, &import));
    g_clear_pointer(&workspace->finished, results_destroy);
  }
  return fresh ? publish_journal(workspace) : PERCEPT_OK;
}

Status workspace_add(Workspace *workspace, int job, const void *record, size_t bytes) {
  if (journal_has(workspace->journal, record_entry(job))) return PERCEPT_OK;
  TRY(journal_append(workspace->journal, record_entry(job), record, bytes));
  workspace->done[job] = true;
  return PERCEPT_OK;
}

Status workspace_import(Workspace *workspace, Results *results) {
  return results_each_record(results, NULL, import_record, &(Import){.workspace = workspace});
}

void workspace_discard_journal(Workspace *workspace) {
  g_autofree char *path = journal_path_of(workspace->output);
  g_clear_pointer(&workspace->journal, journal_destroy);
  remove_checkpoints(workspace);
  unlink(path);
}

Status workspace_finish(Workspace *workspace, const char *const *attributes) {
  g_autoptr(Dataset) dataset = NULL;
  TRY(dataset_create(workspace->output, "results", &dataset));
  for (; attributes && *attributes; attributes += 2)
    TRY(dataset_set_attribute(dataset, NULL, attributes[0], attributes[1]));
  TRY(results_write(workspace->study, workspace->manifest, workspace->journal, dataset));
  TRY(dataset_publish(dataset));
  workspace_discard_journal(workspace);
  return PERCEPT_OK;
}

void workspace_destroy(Workspace *workspace) {
  if (!workspace) return;
  g_autofree char *journal = journal_path_of(workspace->output);
  g_autofree char *unpublished = file_partial_path(journal);
  if (workspace->lock) unlink(unpublished);
  journal_destroy(workspace->journal);
  results_destroy(workspace->finished);
  lock_destroy(workspace->lock);
  g_free(workspace->output);
  g_free(workspace->cells);
  g_free(workspace->done);
  g_free(workspace);
}

char *workspace_checkpoint_path(const Workspace *workspace, int job) {
  const int runs = design_runs(workspace->study);
  const Parameters parameters = design_parameters(workspace->study, job / runs);
  g_autoptr(GString) identity = g_string_new(NULL);
  for (int key = 0; key < parameters.count; key++)
    if (!g_str_equal(parameters.values[key]->key->name, "runs"))
      g_string_append_printf(identity, "%s\n", parameters.values[key]->text);
  return g_strdup_printf("%s" CHECKPOINT_INFIX "%016" PRIx64 "-%d", workspace->output,
                         hash_text(identity->str), job % runs);
}
