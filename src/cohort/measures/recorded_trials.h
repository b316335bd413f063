/* Trials that are recordings. They add a playlist to the stimuli of trials.h, and for each trial:

     "files"         its file, as the table has it
     "trained_on"    1 if the ear learnt from that very recording, under whatever name
     "heard_talker"  1 if it learnt from that talker, 0 if not, and NaN if the table does not say */
#pragma once

#include "cohort/input/playlist.h"
#include "cohort/words/trial_columns.h"
#include "model/trials.h"

enum { LONGEST_TRIAL_SECONDS = 60 };

/* On rank 0. `loaded` is the ear of a saved network; without one, the cell is prepared. */
Status recorded_trials_read(const Parameters *parameters, Assets *assets, const Ear *loaded,
                            const Trials *trials, const TrialColumns *columns, Bundle *stimuli);

/* Whether a trial may count as a test. One of phones always may. */
bool trial_is_a_test(const Bundle *stimuli, int trial);
/* Adds those two columns of `trials`, and how many trials are of each kind. */
void recorded_trials_describe(const Bundle *stimuli, Bundle *record);
/* Adds as `output` the mean of the record's column `correct` over heard talkers, or unheard ones.
 */
void recorded_trials_score(const Bundle *stimuli, const char *correct, bool heard,
                           const char *output, Bundle *record);
