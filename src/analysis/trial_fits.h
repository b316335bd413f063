/* The part of `percept correlate --human` that concerns the user's trials. */
#pragma once

#include "analysis/correlate.h"

/* Prints a fit to fixations, or to the times of the trials' items, if the options and inputs ask
   for one; `*done` says whether they did. */
Status correlate_trials(const Sources *sources, const CorrelateOptions *options,
                        const char *human_text, FILE *out, bool *done);
