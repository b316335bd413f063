/* Template matchers, as baselines for a network's confusions. A letter's template is each pixel's
   chance p of being on in some images of it. A matcher names the letter under which an image x is
   likeliest:

       sum_i x_i ln p_i + (1 - x_i) ln(1 - p_i)

   It does not know which face or position a trial has. Each function gives a forced response to
   every image of the display. */
#pragma once

#include "letters/testing/trials.h"

/* From the display's own ink sums, so that it knows the test's fonts and degradation. */
Response *match_test_templates(const Display *display);
/* The naive matcher, which knows what the run's network does: its training images, and the chance
   that a pixel of those was flipped. */
Response *match_training_templates(const Run *run, double flip_chance, const Display *display);
