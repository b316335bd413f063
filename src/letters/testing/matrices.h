/* What detail runs add to a test: confusions beside their baselines, and distances between letters.
 */
#pragma once

#include "letters/testing/trials.h"

/* The share of each letter's images that drew each response, or each forced response. */
void record_confusion(Bundle *record, const char *name, const Display *display,
                      const Response *responses, bool forced);
/* Between the letters' mean images, and between their mean outputs of `units` hidden units. */
void record_letter_distances(Bundle *record, const Display *display, const float *hidden_means,
                             int units);
