/* The output of a user's own recogniser: a table of `time` and a column for each phone. A row holds
   from its time, in seconds or milliseconds, until the next row's. Its values are probabilities or
   their natural logarithms. Without a column of silence, that has what the phones leave. */
#pragma once

#include "sound/frames.h"

/* Gives a row for each frame, which sums to 1. It has a column for each of `phones`, a list that
   ends with NULL, and then one for silence. */
Status posteriors_parse(const char *path, GBytes *contents, const char *const *phones,
                        Frames *probabilities);
