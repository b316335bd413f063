/* One listener's curves, fitted to one group's, and how well they do. Intervals are over the
   participants, if there are enough: each is left out in turn, and the constants are fitted again.
   Otherwise they are over the runs, with the constants held. */
#pragma once

#include "analysis/fits/gaze.h"
#include "stats/interval.h"

typedef struct {
  const Curves *people;
  Gaze gaze;
  GazeRange range; /* only of a single curve */
  int runs;        /* 0 if the cell lacks the listener */
  int trials;
  size_t points;   /* times x roles */
  double *of_runs; /* runs x points */
  double *mean;
  double *without; /* participants x points: the curves fitted to the others; may be NULL */
} GazeFit;

/* `runs` are Choices. Only the curves are to be had of a fit that is not `scored`. */
GazeFit gaze_fit_runs(const GPtrArray *runs, const Curves *people, bool scored);
void gaze_fit_clear(GazeFit *fit);
bool gaze_fit_has_role(const GazeFit *fit, int role);
bool has_enough_participants(const Curves *people);

Interval gaze_fit_error(const GazeFit *fit);
/* The null's error less the fit's. */
Interval gaze_error_saved(const GazeFit *fit, const GazeFit *null);
/* A role's greatest lead over the baseline. The interval is for the lead at that time. */
Interval gaze_advantage(const GazeFit *fit, int role, int baseline);
Interval people_advantage(const Curves *people, int role, int baseline);

/* What the listener's differences among competitors add to the null. They are the pattern d: its
   curves less the null's, less their mean over the competitors at each time. With r for people's
   curves less the null's, and means over all points,

       size = sqrt(mean d^2)       match = mean(d r) / size

   Adding w d to the null, with the best w from -1 to 1, takes gain^2 off its mean squared error.
   The gain has the sign of the match, and equals it unless that is beyond the size. Each
   participant is matched with the d and the null that were fitted to the others. Where people do
   not tell the competitors apart the matches have a mean of 0, whatever their curves' shape, so the
   interval is Student's for that mean. NaN with fewer than two competitors. */
Interval gaze_gain(const GazeFit *fit, const GazeFit *null);
