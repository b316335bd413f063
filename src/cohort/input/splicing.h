/* Tokens of words that were never recorded, spliced from an ear's bank. */
#pragma once

#include "cohort/input/stretches.h"

/* Adds the stretches of one token, as stretches_cut does. `frames` is room to work in. */
void splice_token(const Wiring *wiring, const int *phones, int length, Random *random,
                  GArray *frames, GPtrArray *mixtures);
