/* Which jobs save their networks. Of the jobs that share a file, the one whose cell has the lowest
   number does, so the file has the same test keys however the study was stopped, grown or divided.
 */
#pragma once

#include "farm/input_guard.h"
#include "store/workspace.h"

typedef struct {
  const char *pattern; /* as in model_names.h */
  const Workspace *workspace;
  InputGuard *inputs;
  Assets *assets;
} ModelFiles;

/* Marks in `saves` each `wanted` job whose file is to be written, and makes its folder. A file
   stays only if it is what that job would save, and the job is done. Fails if one cannot be
   written, or holds another network and the output is not being replaced. */
Status model_files_find_missing(const ModelFiles *files, bool overwrite, const bool *wanted,
                                bool *saves);
