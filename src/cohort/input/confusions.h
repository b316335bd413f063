/* Phone substitutions from a user's confusion matrix: rows are spoken, columns heard. */
#pragma once

#include "base/random.h"
#include "model/assets.h"

/* Reads the matrix that `key` names, as each phone's running totals of what it is heard as. A phone
   that it has no row for has totals of 0. */
Status confusions_read(const Parameters *parameters, Assets *assets, const char *key,
                       const char *const *phones, double **totals);
/* The same for `phone_confusions`, under which such a phone is always heard right. NULL if the
   study has no matrix. */
Status confusions_read_for_test(const Parameters *parameters, Assets *assets,
                                const char *const *phones, double **totals);

/* Those of the prepared lexicon. */
Status confusions_prepare(const Parameters *parameters, Assets *assets);
const double *confusions_get(const Parameters *parameters, const Assets *assets);

static inline int confusions_hear(const double *confusions, int phones, int spoken,
                                  Random *random) {
  return confusions ? random_choice(random, confusions + (size_t)spoken * phones, phones) : spoken;
}
