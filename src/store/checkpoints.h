/* The files in which runs keep their unfinished training, beside the output. */
#pragma once

#include "study/design.h"

/* The name does not change as a design grows, and is the same for all test conditions of a
 * training. */
char *checkpoint_path(const char *output, const Study *study, int job);
/* The paths of all that there are. */
Status checkpoints_list(const char *output, GPtrArray **paths);
Status checkpoints_remove(const char *output);
