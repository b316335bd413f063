/* From choices after each phone to fixations over time, with four constants:

       phones heard = (time - delay) / phone_time
       lag x d(gaze)/d(time) = choice - gaze
       fixations = gaze x the share of people who then look at any fitted picture

   and the sharpness of choices.h. That last share is taken from the people, and is not predicted.
   It would give a single role's curve away, so that is a rising line in the gaze instead, whose
   two constants are fitted too. Sound has its own clock, so its phone_time is not fitted: it is the
   length of a position, in the people's unit. */
#pragma once

#include "analysis/fits/choices.h"
#include "analysis/people/fixation_curves.h"

enum { GAZE_CONSTANTS = 4 };

typedef struct {
  double place; /* of the sharpness */
  double phone_time, delay, lag;
  double point[GAZE_CONSTANTS]; /* those that are fitted, as the search has them */
  bool timed;
} Gaze;

/* A single curve's height where the gaze is 0, and where it is 1. */
typedef struct {
  double floor, ceiling;
} GazeRange;
GazeRange gaze_range(const Gaze *gaze, const Choices *choices, const Curves *people);

/* Fills times x roles. A role that the trials or the people lack is NaN. */
void gaze_predict(const Gaze *gaze, const Choices *choices, const Curves *people, double *shares);
/* Fills runs x times x roles. Each is scaled as their mean is, so that they average to its curves.
 */
void gaze_predict_runs(const Gaze *gaze, const Choices *mean, const GPtrArray *runs,
                       const Curves *people, double *shares);
/* The constants with the least squared error. */
Gaze gaze_fit(const Choices *choices, const Curves *people);
/* The same for curves so like those of `near` that the search can start there. */
Gaze gaze_refit(const Gaze *near, const Choices *choices, const Curves *people);
/* The root mean square error of one role, or of all if it is negative. */
double gaze_error(const double *shares, const Curves *people, int role);
