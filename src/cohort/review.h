/* Judging a finished run by its record. */
#pragma once

#include "model/model.h"

/* As Model's `concern` and `outdated`. */
const char *cohort_concern(const Parameters *parameters, const Bundle *record);
const char *cohort_outdated(const Run *run, int revision, const Bundle *record);
