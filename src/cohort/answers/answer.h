/* `percept decode` on a cohort model: the active words after each phone. */
#pragma once

#include "cohort/network/network.h"

extern const Option COHORT_OPTIONS[];

/* As Model's `answer`. */
Status network_answer(CohortNetwork *network, const Request *request);
