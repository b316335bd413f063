/* Phone substitutions from a user's confusion matrix: rows are spoken, columns heard. */
#pragma once

#include "base/random.h"
#include "model/assets.h"

Status confusions_prepare(const Parameters *parameters, Assets *assets);
/* For each phone, the running totals of what it is heard as; NULL if the study has no matrix. */
const double *confusions_get(const Parameters *parameters, const Assets *assets);

static inline int confusions_hear(const double *confusions, int phones, int spoken,
                                  Random *random) {
  return confusions ? random_choice(random, confusions + (size_t)spoken * phones, phones) : spoken;
}
