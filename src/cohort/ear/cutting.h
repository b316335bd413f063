/* Cuts the bank from the speech that was kept for it. */
#pragma once

#include "cohort/ear/corpus.h"

/* Collective. That speech has been aligned. The network hears it several times, each with other
   distortions; with NULL, its posteriors are cut as they are. The first rank gets the bank's
   arrays.
 */
Status bank_cut(const Corpus *corpus, const EarNetwork *network, double adversity, Bundle *arrays);
