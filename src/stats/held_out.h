/* How well a linear regression predicts items that it was not fitted to. */
#pragma once

#include "stats/interval.h"

/* For each item, the squared error of a least-squares fit to all the others, on an intercept and
   the predictors. NaN where y is; the predictors have values wherever y has. */
double *held_out_errors(const double *y, const double *const *predictors, int predictor_count,
                        int count);
/* The share of y's variance by which `errors` are smaller than `others`, with the item as the unit.
   With NULL for `others` it is the usual R squared. */
Interval held_out_gain(const double *y, const double *errors, const double *others, int count);
