/* What the analyses know of the cohort model. */
#include "model/items.h"

#include "cohort/cohort.h"

const Items COHORT_ITEMS = {.axis = "word_row"};
