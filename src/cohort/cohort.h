#pragma once

#include "cohort/network/options.h"
#include "model/model.h"

extern const Model COHORT_MODEL;
extern const Key COHORT_KEYS[];
extern const Output COHORT_OUTPUTS[];
extern const Items COHORT_ITEMS;

CohortOptions cohort_options(const Parameters *parameters);
