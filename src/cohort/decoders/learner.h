/* What the decoders learn from, and the decoders themselves. Each trains a block of this rank's
   words, with no communication. */
#pragma once

#include "cohort/decoders/regime.h"
#include "cohort/decoders/screen.h"
#include "cohort/draws.h"
#include "cohort/words/prefix_tree.h"
#include "cohort/words/targets.h"
#include "linalg/whitening.h"

/* A block's rows of the target matrix. */
typedef struct {
  int count;
  int words[BLOCK_WORDS], lengths[BLOCK_WORDS];
  int prefixes[BLOCK_WORDS][LONGEST_WORD]; /* by depth */
} WordBlock;

typedef struct {
  const Parameters *parameters;
  RunKey key;
  const PrefixTree *tree;
  /* `copies` of every prefix in turn: the clean ones, then the noisy. */
  const States *states;
  int copies;
  const int *twins; /* of the clean states */
  /* For `margin` alone. */
  const Whitening *whitening;
  const float *whitened;
  OutputLayer *layer;
  Stages *stages;
} Learner;

/* Whether word `index` of the block should be active in a row of the states. */
static inline bool block_wants(const Learner *learner, const WordBlock *block, int index, int row) {
  const int prefix = learner->copies > 1 ? row % prefix_count(learner->tree) : row;
  const int depth = learner->tree->depths[prefix];
  return depth < block->lengths[index] && block->prefixes[index][depth] == prefix;
}

Status train_margin(const Learner *learner, const WordBlock *block);
Status train_perceptron(const Learner *learner, const WordBlock *block);
Status train_delta(const Learner *learner, const WordBlock *block);

/* The order of the rows in an epoch, the same for every word. */
static inline int *epoch_order(const Learner *learner, int epoch) {
  Random random = random_stream(learner->key, DRAW_EPOCH_ORDER, epoch);
  return random_permutation(&random, learner->states->count);
}
