/* Naming words at their end, among the words of that length and without the prior: clean, and
   misheard beside the ideal listener. */
#pragma once

#include "cohort/network/network.h"

/* Collective. */
Status identification_test(CohortNetwork *network, Bundle *record);
/* `test_tokens`, with auto resolved. */
int identification_tokens(const Parameters *parameters, double words);
/* Collective: the state in which each of this rank's words ends, when it is heard right. */
Status clean_ends_find(CohortNetwork *network, float **ends);
/* Collective: gives the network its clean_scores, unless it has them. */
Status network_find_clean_scores(CohortNetwork *network);
