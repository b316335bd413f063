/* A row for each trial of a display and, on request, its stimulus and activations. */
#pragma once

#include "letters/testing/scores.h"

typedef struct {
  const Network *network;
  const Display *display;
  bool with_stimuli, with_activations;
  Bundle *record;
} TrialRows;

TrialRows trial_rows_for(const Parameters *parameters, const Network *network,
                         const Display *display, Bundle *record);
/* A Witness's function, whose context is a TrialRows. */
void trial_rows_add(int trial, Response response, void *rows);

/* Whether the model's own test images give the rows, as opposed to the user's table or nothing. */
bool trial_rows_are_own(const Parameters *parameters);
/* What a run stores for so many trials. */
double trial_rows_bytes(const Parameters *parameters, double trials);
/* Fails if that is past the limit. */
Status trial_rows_check(const Parameters *parameters, double trials);
