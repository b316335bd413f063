/* One presentation of every word, each from rest. */
#pragma once

#include "cohort/network/network.h"

typedef struct {
  const CohortNetwork *network;
  const States *states;
  States *own_states; /* NULL if these are the clean states of training */
  int count;
  const int *row_of_sound; /* beside vocabulary->sounds */
  int *own_rows;           /* that list, unless it is the tree's */
  int *parents;            /* for each row: the one before it, or AT_REST */
  int *prefixes;           /* for each row: what the speaker has said so far */
  int *wanted;             /* this rank's rows of the target matrix */
} Hearing;

/* Collective. `confusions` has a row of running totals for each phone, or is NULL. Without noise or
   confusions, words share the states of their prefixes. */
Status hearing_create(CohortNetwork *network, InputNoise noise, const double *confusions,
                      Hearing **hearing);
void hearing_destroy(Hearing *hearing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hearing, hearing_destroy)

/* The row after a word's phone number `position`, from 0. */
static inline int hearing_row(const Hearing *hearing, int word, int position) {
  return hearing->row_of_sound[hearing->network->vocabulary->starts[word] + position];
}
/* Whether one of this rank's words is in the row's true cohort, by the target matrix. */
bool hearing_wants(const Hearing *hearing, int row, int word);
