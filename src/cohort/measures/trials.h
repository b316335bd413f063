/* The user's trials: words, pseudowords and blends, each with any named competitors. */
#pragma once

#include "cohort/network/network.h"

/* As Model's `read_trials`. The stimuli are the same for every run, whichever words it learnt:

     "roles"   "target", then the columns that `trial_roles` lists
     "items"   for each trial, its `item` if the table has that column, or ""
     "phones"  for each trial, as sequences_read accepts them; "" to speak the target
     "named"   for each trial and role, the word as the user spelt it, or ""
     "forms"   the pronunciations of all those words
     "form_starts"  where each one's begin among them, and then their count
     "ask_positions", "ask_phones"  for each trial, as question_read accepts them, or both "";
               absent if the table has neither column
     "confusions"  those of `phone_confusions`, as in confusions.h

   recorded_trials.h adds more for recordings. */
Status word_trials_read(const Parameters *parameters, Assets *assets, void *loaded,
                        const Trials *trials, Bundle *stimuli);
/* Collective: presents each from rest, and gives the rows of `trials` and `steps`. */
Status word_trials_present(CohortNetwork *network, const Bundle *stimuli, Bundle *record);
