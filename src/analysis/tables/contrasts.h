/* Differences between conditions of the user's trials, taken within each run. */
#pragma once

#include "store/results.h"

/* A row for each cell and each contrast in the table at `path` (see contrast_list.h), with the
   model's effect and the ideal listener's, and their 95% intervals over runs. `encoding` is the
   table's, or NULL for UTF-8. */
Status contrasts_print(Results *results, const char *path, const char *encoding, bool csv,
                       FILE *out);
