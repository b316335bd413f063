/* A trained cohort model in a file. Its weights pass through the first rank a block at a time, so
   no rank holds them all, and only that rank needs the file. */
#pragma once

#include "cohort/network/network.h"

/* As Model's `save` and `load`. */
Status cohort_save(const Run *run, const void *network);
Status cohort_load(const Run *run, Dataset *file, void **network);
