/* One word followed through the model, for figures. */
#pragma once

#include "cohort/network/network.h"

/* Collective: one step of the field, and the decoder's scores while the word is heard. */
void example_record(const CohortNetwork *network, Bundle *record);
