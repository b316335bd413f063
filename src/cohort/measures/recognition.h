/* The graded decoder's results for each word, heard right but for any `test_noise`. */
#pragma once

#include "cohort/network/network.h"

/* Collective. */
Status recognition_test(CohortNetwork *network, Bundle *record);
