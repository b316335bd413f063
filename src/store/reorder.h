/* Result files that were sorted, transposed or cut down in another program. */
#pragma once

#include "study/design.h"

/* Reads the file's coordinates. Unless everything lies as percept writes it, replaces `*dataset`
   with a copy in memory in which it does; cells and runs that were cut away are then unfinished.
   Fails if a coordinate is missing, or has a label that the study does not. */
Status reorder_if_needed(const char *path, const Study *study, const Bundle *labels,
                         Dataset **dataset);
