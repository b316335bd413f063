/* Phone substitutions from a user's confusion matrix: rows are spoken, columns heard. */
#pragma once

#include "model/model.h"

typedef enum { IN_TRAINING, IN_TESTS } ConfusionUse;

/* If the study has that matrix, adds "confusions": each phone's running totals of what it is heard
   as. A phone without a row has totals of 0 in training, and is always heard right in tests. */
Status confusions_read(const Parameters *parameters, Assets *assets, ConfusionUse use,
                       const char *const *phones, Bundle *product);
/* Both, for the prepared lexicon. */
Status confusions_prepare(const Parameters *parameters, Assets *assets);
/* NULL if the study has none. */
const double *confusions_get(const Run *run, ConfusionUse use);

static inline int confusions_hear(const double *confusions, int phones, int spoken,
                                  Random *random) {
  return confusions ? random_choice(random, confusions + (size_t)spoken * phones, phones) : spoken;
}
