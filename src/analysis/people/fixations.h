/* Reads a table of people's fixations, in two steps, since its groups choose among the model's
   trials, and those name the roles to look for. */
#pragma once

#include "analysis/people/fixation_curves.h"

typedef struct {
  Groups groups;
  Curves *curves; /* one for each group */
} Fixations;

Status fixations_find_groups(Table *table, const HumanOptions *options, Fixations *fixations);
/* `trial_roles` are folded, and must outlast the fixations. */
Status fixations_read_curves(const Table *table, const HumanOptions *options,
                             const GPtrArray *trial_roles, FILE *notes, Fixations *fixations);
void fixations_clear(Fixations *fixations);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixations, fixations_clear)
