/* Gradient descent on the cross-entropy of a softmax over words, for whitened states z:

       p_w = exp(s_w) / sum_v exp(s_v),   s_w = W_w . z + b_w
       W_w += rate (c_w - n p_w) z / (max(|z|^2, its usual value) + 16)

   where the state counts for n tokens of one word, and c_w is n for that word and 0 for the
   others. Each rank holds its own words, and the ranks exchange the sum. Three things make a step
   cheap, and none depends on the number of ranks:
   - Scores are computed in eight bits.
   - In a large lexicon the sum has the soundalikes of a group's words, and a sample of the rest
     that counts for all.
   - A term n p_w under 0.1 is drawn with a chance in proportion to it, and then counts as 0.1. */
#pragma once

#include "cohort/learning/softmax/tokens.h"
#include "cohort/network/output_layer.h"
#include "cohort/vector/softmax.h"

typedef struct Descent Descent;

/* It trains the network's layer, in which a word's threshold is -b. It borrows the soundalikes,
   which are NULL unless descent_samples. */
Descent *descent_create(const CohortNetwork *network, const int *soundalikes, float usual_square);
void descent_destroy(Descent *descent);

/* The examples of one set of tokens. */
typedef struct {
  int64_t number;
  int count;
  const Label *labels;
  const Coarse *states; /* whitened, and followed by zeroed rows to a group's end */
} Examples;

/* Collective: learns them in order, a batch at a time. */
void descent_learn(Descent *descent, Examples examples, double rate);
/* Whether a lexicon is so large that a state is not scored against every word. */
bool descent_samples(double words);
/* About how many words each state is scored against. */
double descent_scored_words(double words);
