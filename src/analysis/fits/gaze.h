/* From choices after each phone to fixations over time, with four constants:

       phones heard = (time - delay) / phone_time
       lag x d(gaze)/d(time) = choice - gaze
       fixations = gaze x the share of people who then look at any named picture

   and the sharpness of choices.h. That last share is taken from the people, and is not predicted.
 */
#pragma once

#include "analysis/fits/choices.h"

typedef struct {
  double place; /* of the sharpness */
  double phone_time, delay, lag;
} Gaze;

/* Fills times x roles. */
void gaze_predict(const Gaze *gaze, const Choices *choices, const Fixations *people,
                  double *shares);
/* The constants with the least squared error. */
Gaze gaze_fit(const Choices *choices, const Fixations *people);
/* The root mean square error of one role, or of all if it is negative. */
double gaze_error(const double *shares, const Fixations *people, int role);
