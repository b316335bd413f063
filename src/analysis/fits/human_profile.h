/* Human data lined up with the items of a cell. */
#pragma once

#include "analysis/people/human.h"
#include "analysis/runs/ensemble.h"

/* Names a duplicated, unknown or missing item. With `common_only`, the last two are allowed. */
Status human_check_items(const Human *human, const Ensemble *ensemble, bool common_only);

/* For each item of the ensemble. */
typedef struct {
  double *times, *delayed; /* `delayed` is NULL without such a column */
  double *measure;         /* the times or, with delayed naming, their residuals on it */
  /* The highest correlation with the group's mean that any model could expect: the square root of
     that mean's reliability. */
  double noise_ceiling;
} HumanProfile;

/* Where the table has both cases of a letter, takes the one that the cell drew. */
HumanProfile human_profile(const Human *human, const Ensemble *ensemble, const Cell *cell);
void human_profile_clear(HumanProfile *profile);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HumanProfile, human_profile_clear)
