/* The user's own pictures, from a table of trials or from `decode --image`. */
#pragma once

#include "model/model.h"

/* These are the Model's `read_trials`, `present` and `answer`. */
Status user_trials_read(const Parameters *parameters, Assets *assets, Dataset *file,
                        const Trials *trials, Bundle *stimuli);
Status user_trials_present(const Run *run, void *trained, const Bundle *stimuli, Bundle *record);
Status user_trials_answer(const Run *run, void *trained, const Request *request);

#define USER_TRIAL_KEYS                                                                            \
  "alphabet image_size test_grey hidden_layers hidden_units store_activations store_stimuli"
