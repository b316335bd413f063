/* The phones' input patterns. */
#pragma once

#include "base/random.h"
#include "cohort/dynamics/field.h"

/* Makes each phone's weights, and the resting state, an equilibrium reached from noise. That is the
   exact solution of the paper's input training, since its inputs are one-hot. */
void patterns_draw(Field *field, const char *const *phones, const Parameters *parameters,
                   RunKey key);
