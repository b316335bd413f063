/* An output while it is being made: its lock, its journal, and the earlier work that it keeps. */
#pragma once

#include "store/earlier.h"
#include "store/lock.h"

typedef struct {
  char *output, *journal_path; /* where any link leads */
  Lock *lock;
  Earlier earlier; /* until workspace_start */
  const Study *study;
  Bundle *manifest;
  bool *done;        /* for each job */
  int *cell_numbers; /* as in the manifest */
  bool resumed;      /* there may be checkpoints */
  Journal *journal;  /* from workspace_start on */
} Workspace;

/* Locks the output and finds what it holds. The study must outlive the workspace. */
Status workspace_open(const char *output, const Study *study, bool overwrite,
                      Workspace **workspace);
/* Takes over the manifest and finds what is done. Work on another study or other inputs is refused.
   `assets` are the study's, or NULL. */
Status workspace_match(Workspace *workspace, Bundle *manifest, Assets *assets);
/* The cells of `earlier` keep their numbers, and new ones follow. `cells` is as from design_embed.
 */
void workspace_number_cells(Workspace *workspace, const Results *earlier, const int *cells);
/* Whether the output is already this very study. Some of its runs may be outdated. */
bool workspace_is_current(const Workspace *workspace);

/* Makes the journal ready for records. What holds outdated runs is first copied to its backup path,
   and a file with additions to one that a warning names. */
Status workspace_start(Workspace *workspace);
Status workspace_add(Workspace *workspace, int job, const void *record, size_t bytes);
/* Adds the runs of this study or of an earlier stage of it. `results` may be NULL. */
Status workspace_import(Workspace *workspace, Results *results);
/* Writes the output, with more global attributes as name and value texts, and ends the journal. */
Status workspace_finish(Workspace *workspace, const char *const *attributes);
/* Removes the journal and checkpoints of an output that is complete. */
void workspace_tidy(Workspace *workspace);
void workspace_destroy(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_destroy)

/* The name under which a file of an earlier revision is kept. */
char *backup_path_of(const char *path, int revision);
