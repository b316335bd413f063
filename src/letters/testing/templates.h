/* An ideal template matcher, as a baseline for a network's confusions. Its template for a letter is
   each pixel's chance p of being on in that letter's test images, degradation included. It names
   the letter under which an image x is likeliest:

       sum_i x_i ln p_i + (1 - x_i) ln(1 - p_i)

   So it knows the test's fonts and degradation, but not which face or position a trial has. */
#pragma once

#include "letters/testing/trials.h"

/* Its forced response to each image of a display that has ink sums. */
Response *templates_match(const Display *display);
