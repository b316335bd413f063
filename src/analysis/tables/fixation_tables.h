/* The fit of a model's choices among the named words to people's fixations, beside those of the
   ideal and exact listeners and of one with no lexicon. Each listener gets its own constants, which
   its runs share. */
#pragma once

#include "analysis/people/fixations.h"
#include "analysis/runs/sources.h"

/* A row for each cell, group and listener or, in the table `curves`, each cell, group, role and
 * time. */
Status print_fixations(const Sources *sources, const PerceptCorrelateOptions *options, Table *table,
                       FILE *out);
