#include "api/registry.h"

/* The only place outside its own folder that names a model. */
#define EACH_MODEL(MODEL)                                                                          \
  MODEL(LETTERS_MODEL)                                                                             \
  MODEL(COHORT_MODEL)

#define DECLARE(name) extern const Model name;
#define LIST(name) &(name),

EACH_MODEL(DECLARE)
const Model *const MODELS[] = {EACH_MODEL(LIST) NULL};
