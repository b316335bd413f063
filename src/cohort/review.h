/* Judging a finished run by its record. */
#pragma once

#include "model/model.h"

enum { COHORT_REVISION = 2 };

/* As Model's `concern` and `outdated`. */
const char *cohort_concern(const Parameters *parameters, const Bundle *record);
const char *cohort_outdated(const Run *run, int revision, const Bundle *record);
/* Whether revision 1 trained other weights for these keys. It held margin's rivals lower when the
   test had noise or a threshold. */
bool revision_1_trained_otherwise(const Parameters *parameters);
