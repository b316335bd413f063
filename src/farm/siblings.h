/* A part's siblings are the other parts of its array. They are looked for under its own path with
   their number in place of its own, and count only if they say that they are those parts, of the
   same study or an earlier stage of it. Every run is computed even if none is found. */
#pragma once

#include "farm/shards.h"
#include "store/workspace.h"

typedef struct {
  const char *output; /* as the user wrote it */
  Shard shard;
} Part;

/* For a part that has not begun: adopts, as in study/adopt.h, from the first sibling that has.
   Returns that sibling's path, or NULL. */
char *siblings_adopt(Part part, Study *study, GPtrArray *remarks);
/* Unmarks the jobs that siblings hold, since a study that has grown is dealt differently. Numbers
   the cells as the most advanced sibling does. `dealt` is from shard_deal. */
void siblings_leave_jobs(Part part, const int *dealt, Workspace *workspace, bool *wanted);
