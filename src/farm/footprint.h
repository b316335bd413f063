/* The memory that runs take on each node, while all ranks do such runs in groups of one size. A
   node holds the shared part of a run once for each group that has a rank there, and again for
   each further container that the group's ranks lie in. */
#pragma once

#include "base/machine.h"
#include "model/model.h"

/* Fails with the rest of a sentence that begins "a run ...", if some node or rank has too little.
 */
Status footprint_check(const Estimate *estimate, int group_size, Machine machine);
/* What to ask for each rank, so that the runs fit on every node. If the ranks do not fill the
   nodes, this holds however they are dealt out. */
double footprint_of_rank(const Estimate *estimate, int group_size, Machine machine);
