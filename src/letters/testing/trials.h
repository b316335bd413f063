/* Shows a network every image of a display. */
#pragma once

#include "letters/networks/response.h"
#include "letters/stimuli/display.h"

/* What is stored of each trial. Each includes those before it. */
typedef enum { KEEP_NOTHING, KEEP_ROW, KEEP_STIMULUS, KEEP_ACTIVATIONS } TrialStorage;

typedef struct {
  TrialStorage storage;
  Bundle *record;
  float *hidden_means; /* optional: letters x units, for the top hidden layer's mean outputs */
} TrialOutput;

/* Returns a response for each image. */
Response *trials_run(Network *network, ReadoutOptions options, const Display *display,
                     TrialOutput output);
