/* What the results say of each word, whichever the decoder. */
#pragma once

#include "cohort/network/network.h"

/* The columns that come from the lexicon. `homophones` may be NULL. */
void word_row_begin(const CohortNetwork *network, int word, const char *homophones, Bundle *record);
