#include "api/registry.h"

#include "cohort/cohort.h"
#include "letters/letters.h"

const Model *const MODELS[] = {&LETTERS_MODEL, &COHORT_MODEL, NULL};
