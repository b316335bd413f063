/* The boundary rule: a word has ended if the next phone leaves an active set that is empty, or that
   is not a subset of the last one. */
#pragma once

#include "cohort/field/states.h"
#include "cohort/network/output_layer.h"

/* How one phone changed the active set. */
typedef struct {
  int any_active;
  int any_new; /* the paper's literal test is this alone */
} Transition;

static inline bool ends_word(Transition transition) {
  return !transition.any_active || transition.any_new;
}

/* Notes a word that is active after the phone. `before` is the row before it, or AT_REST. */
static inline void transition_note(Transition *transition, const OutputLayer *layer, int word,
                                   const States *states, int before) {
  transition->any_active = 1;
  if (before == AT_REST || transition->any_new) return;
  transition->any_new = !word_is_active(layer, word, states_row(states, before));
}

/* Collective: joins what each rank found among its own words. */
static inline void transitions_join(MPI_Comm comm, Transition *transitions, int count) {
  comm_reduce(comm, transitions, 2 * (size_t)count, MPI_INT, MPI_MAX);
}
