/* The phones' input patterns. */
#pragma once

#include "base/random.h"
#include "cohort/field/field.h"
#include "cohort/input/features.h"

/* Makes each phone's weights, those of silence and the resting state an equilibrium reached from
   noise. That is the exact solution of the paper's input training, since its inputs are one-hot.
   With features, `feature_share` of that noise's variance is a mixture of a random field for each
   feature, so similar phones get similar patterns. */
void patterns_draw(Field *field, const char *const *phones, const Features *features,
                   const FieldOptions *options, RunKey key);
