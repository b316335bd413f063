/* The recursion of alignments.h for all of a rank's words at once, as sparse products in PETSc.
   Words share the places of their common prefixes, and several stimuli advance side by side. */
#pragma once

#include "cohort/listeners/alignments.h"
#include "cohort/words/vocabulary.h"

typedef struct Forward Forward;

/* It borrows the channel, which is NULL for recordings, and the vocabulary. PETSc must have been
 * started. */
Status forward_create(const Channel *channel, const Vocabulary *vocabulary, Range words,
                      Forward **forward);
void forward_destroy(Forward *forward);

/* Fills in a row of the words' scores for each of `heard`, none of which is empty. Neighbours that
   start at the same sound are followed in one pass. A score's bits do not depend on the other words
   or stimuli. */
Status forward_score(Forward *forward, const Heard *heard, int count, float *scores);
