/* The paths of saved models: a pattern with {cell}, {run}, {setting} or the name of any key. */
#pragma once

#include "store/workspace.h"

/* Fails if the pattern names something else in braces. */
Status model_path(const char *pattern, const Workspace *workspace, int job, char **path);
