/* Features of phones, for a study that has an ear and no table of them. A phone's feature number q
   is how much the ear takes it for phone q. So phones that the ear confuses get similar patterns,
   in any language. */
#pragma once

#include "cohort/input/features.h"
#include "cohort/input/stretches.h"
#include "model/model.h"

/* The study's features or, without any, those of the ear if `wiring` is not NULL. What they point
   into may be added to `room`. */
Features features_of_run(const Run *run, const Wiring *wiring, Bundle *room);
