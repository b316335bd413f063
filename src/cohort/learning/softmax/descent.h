/* Gradient descent on the cross-entropy of a softmax over words, for whitened states z:

       p_w = exp(s_w) / sum_v exp(s_v),   s_w = W_w . z + b_w
       W_w += rate (c_w - n p_w) z / max(|z|^2, units)

   where n tokens of a set pass through the state, c_w of them of the word w. Each rank holds its
   own words, and the ranks exchange the sum. Three things make a step cheap, and none depends on
   the number of ranks:
   - Scores are computed in eight bits.
   - In a large lexicon the sum has the set's words, and a sample that stands for the rest.
   - A term n p_w under 0.1 is drawn with a chance in proportion to it, and then counts as 0.1. */
#pragma once

#include "cohort/learning/softmax/tokens.h"
#include "cohort/network/output_layer.h"
#include "cohort/vector/softmax.h"

typedef struct Descent Descent;

/* It trains the layer, in which a word's threshold is -b. `words` counts those of all ranks. */
Descent *descent_create(MPI_Comm comm, RunKey key, int words, int units, OutputLayer *layer);
void descent_destroy(Descent *descent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Descent, descent_destroy)

/* Collective: learns a set's whitened states, in seeded order, a batch at a time. */
void descent_learn(Descent *descent, const TokenSet *set, const Coarse *states, double rate);
/* About how many words each state is scored against. */
double descent_scored_words(double words);
