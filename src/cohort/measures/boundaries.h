/* The paper's test of word boundaries: after each word, the first phone of a next word. */
#pragma once

#include "cohort/measures/verdicts.h"

/* Collective. `unsettled` counts the further states that did not settle. */
Status boundaries_test(CohortNetwork *network, const Verdicts *verdicts, InputNoise noise,
                       const double *confusions, Bundle *record, int *unsettled);
