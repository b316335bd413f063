/* Naming words at their end, among the words of that length and without the prior: clean, and
   misheard beside the ideal listener. */
#pragma once

#include "cohort/network.h"

/* Collective. */
Status identification_test(CohortNetwork *network, Bundle *record);
/* `test_tokens`, with auto resolved. */
int identification_tokens(const Parameters *parameters, double words);
/* Collective: the state in which each of this rank's words ends, when it is heard right. */
Status clean_ends_find(CohortNetwork *network, float **ends);
/* Collective: the mean score of the words of one length, each in that state; NaN if there are none.
 */
Status usual_score_find(CohortNetwork *network, int length, double *score);
