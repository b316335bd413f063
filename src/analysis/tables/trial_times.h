/* People's times for words and pseudowords against a model's trials, beside a baseline of length
   and frequency. An item's value is the mean over the runs and over its trials. */
#pragma once

#include "analysis/people/human.h"
#include "analysis/runs/sources.h"

/* Prints nothing, and leaves `*matched` false, if none of the people's items is a trial's. */
Status print_trial_times(const Sources *sources, const HumanOptions *options, const char *text,
                         bool csv, FILE *out, bool *matched);
