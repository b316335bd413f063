/* The first alignment, from transcripts alone. */
#pragma once

#include "cohort/ear/corpus.h"

/* Collective. Starts from even segments, and then in turn fits a Gaussian to each state's cepstra
   and aligns by them. They look equally far back and ahead, so the boundaries do not drift. */
Status gaussians_align(const Corpus *corpus);
