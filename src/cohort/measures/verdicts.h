/* What the output layer made of a hearing, against the true cohorts. */
#pragma once

#include "cohort/listeners/hearing.h"
#include "cohort/listeners/transition.h"

enum { NAMED_INTRUDERS = 5 };

typedef struct {
  int row, word;
} Intruder;

typedef struct {
  const Hearing *hearing;
  int *active, *members; /* for each row: active words, and those of them that are in its cohort */
  uint8_t *own_active;   /* beside vocabulary->sounds: whether the word being heard is active */
  Transition *transitions; /* for each row */
  GArray *intruders;       /* on the first rank: a row's first few, sorted by row */
} Verdicts;

/* Collective: after each word, the first phone of a next word. `unsettled` counts the further
   states that did not settle. */
Status boundaries_test(CohortNetwork *network, const Verdicts *verdicts, InputNoise noise,
                       const double *confusions, Bundle *record, int *unsettled);
/* On the first rank: the measures over words, and with `each_word` the rows for each. */
void verdicts_record(const Verdicts *verdicts, bool each_word, Bundle *record);
