/* What `store_scores` keeps: every word's score at the end of each trial. */
#pragma once

#include "cohort/listeners/listener.h"

/* Trials times words, in one run. */
enum { MOST_FINAL_SCORES = 20000000 };

/* On the first rank: the words, and which trial and word each row of scores has. */
void final_scores_label(const CohortNetwork *network, int trials, Bundle *record);
/* Collective. `own` is as a Courses' `finals`. The first rank adds the scores to one output and, if
   the listener has beliefs, their probabilities to another. */
void final_scores_record(const Listener *listener, const GArray *own, const char *score_output,
                         const char *probability_output, Bundle *record);
