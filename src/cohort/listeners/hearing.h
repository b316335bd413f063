/* One presentation of every word to an exact decoder, each from rest. */
#pragma once

#include "cohort/network/network.h"

typedef struct {
  const CohortNetwork *network;
  int count; /* of rows */
  const Step *steps;
  const States *states;
  const int *row_of_sound; /* beside vocabulary->sounds */
  int *prefixes;           /* for each row: what the speaker has said so far */
  /* What those point to, or NULL if they are the tree's and the clean states of training. */
  Steps *own_steps;
  States *own_states;
  int *own_rows;
} Hearing;

/* Collective. `confusions` has a row of running totals for each phone, or is NULL. Without noise or
   confusions, words share the states of their prefixes. */
Status hearing_begin(Hearing *hearing, CohortNetwork *network, InputNoise noise,
                     const double *confusions);
void hearing_clear(Hearing *hearing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hearing, hearing_clear)

/* The row after a word's phone number `position`, from 0. */
static inline int hearing_row(const Hearing *hearing, int word, int position) {
  return hearing->row_of_sound[hearing->network->vocabulary->starts[word] + position];
}
/* Whether one of this rank's words is in the row's true cohort, by the target matrix. */
static inline bool hearing_wants(const Hearing *hearing, int row, int word) {
  const Word target = targets_word(hearing->network->targets, word);
  return word_has_prefix(&target, hearing->network->tree, hearing->prefixes[row]);
}
static inline int hearing_cohort_size(const Hearing *hearing, int row) {
  return hearing->network->targets->cohort_sizes[hearing->prefixes[row]];
}

/* Collective: gives the layer the thresholds that the test's criterion asks for. */
Status network_set_thresholds(CohortNetwork *network);
