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

/* Collective. */
Status verdicts_create(CohortNetwork *network, const Hearing *hearing, Verdicts **verdicts);
void verdicts_destroy(Verdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdicts, verdicts_destroy)

/* The first position, from 0, at which the active set is not the cohort; -1 if the word is exact.
 */
int verdicts_first_error(const Verdicts *verdicts, int word);
/* On the first rank: the measures over words, and with `each_word` the rows for each. */
void verdicts_record(const Verdicts *verdicts, bool each_word, Bundle *record);
