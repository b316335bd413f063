#pragma once

#include "cohort/network/network.h"

extern const Model COHORT_MODEL;
extern const Key COHORT_KEYS[];
extern const Output COHORT_OUTPUTS[];
extern const Items COHORT_ITEMS;

CohortOptions cohort_options(const Parameters *parameters);

/* As the Model's functions of these names. */
Status cohort_save(const Run *run, const void *network);
Status cohort_load(const Run *run, Dataset *file, void **network);
const char *cohort_concern(const Parameters *parameters, const Bundle *record);
const char *cohort_outdated(const Run *run, int revision, const Bundle *record);
