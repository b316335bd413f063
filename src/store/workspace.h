/* An output while it is being made: its lock, its journal, and the earlier work that it keeps. */
#pragma once

#include "store/lock.h"
#include "store/results.h"

typedef struct {
  const Study *study;
  const Bundle *manifest;
  char *output;
  Lock *lock;
  Journal *journal;  /* NULL until workspace_start, unless one was found */
  Results *finished; /* a result file of this study, or of a smaller one, until workspace_start */
  int *cells;        /* for each cell of `finished`, the same cell of the study */
  bool *done;        /* for each job */
  bool resumed;
  int damage; /* stretches of the journal that were unreadable */
} Workspace;

/* Locks the output and finds what is done. Work on another study or other inputs is refused,
   unless `overwrite`. The study and manifest must outlive the workspace. */
Status workspace_open(const char *output, const Study *study, const Bundle *manifest,
                      bool overwrite, Workspace **workspace);
/* Whether the output is already this very study, complete. */
bool workspace_is_current(const Workspace *workspace);
/* Makes the journal ready for records. */
Status workspace_start(Workspace *workspace);
Status workspace_add(Workspace *workspace, int job, const void *record, size_t bytes);
/* Adds the runs of a result file of the same study. */
Status workspace_import(Workspace *workspace, Results *results);
/* Writes the output, with more global attributes as name and value texts, and ends the journal. */
Status workspace_finish(Workspace *workspace, const char *const *attributes);
void workspace_discard_journal(Workspace *workspace);
void workspace_destroy(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_destroy)

/* Where a job keeps its unfinished work. The name survives a growing design. */
char *workspace_checkpoint_path(const Workspace *workspace, int job);
