/* People's shares of fixations to each role, over time from the word's onset. Trials are averaged
   within each participant, and then each participant weighs the same. */
#pragma once

#include "analysis/people/fixation_series.h"

/* Those of one group. */
typedef struct {
  SharedRoles roles;
  int time_count;
  double *times;  /* rising */
  double *shares; /* times x roles; NaN where missing */
  int participants;
  double *of_participants; /* participants x times x roles */
  int *counts;             /* times x roles: the participants behind each share */
} Curves;

static inline size_t curves_points(const Curves *curves) {
  return (size_t)curves->time_count * curves->roles.count;
}

/* `members` numbers the group's series, of which each participant's come together, and
   `participant_of` each series' participant. */
Status curves_average(const GazeRows *rows, const Series *series, const int *members, int count,
                      const int *participant_of, Curves *curves);
void curves_clear(Curves *curves);
/* A view of the curves without one participant, whose means it writes to `shares`. */
Curves curves_without(const Curves *curves, int participant, double *shares);
