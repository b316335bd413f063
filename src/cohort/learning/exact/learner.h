/* What the exact decoders learn from, and the decoders themselves. Each trains this rank's words,
   with no communication. */
#pragma once

#include "cohort/learning/exact/word_queue.h"
#include "cohort/network/regime.h"
#include "cohort/network/screen.h"
#include "cohort/run/draws.h"

typedef struct {
  const Parameters *parameters;
  RunKey key;
  const PrefixTree *tree;
  /* `copies` of every prefix in turn: the clean ones, then the noisy. */
  const States *states;
  int copies;
  OutputLayer *layer;
  Stages *stages;
} Learner;

static inline int prefix_of_row(const Learner *learner, int row) {
  return learner->copies > 1 ? row % prefix_count(learner->tree) : row;
}

/* Whether the word should be active in a row of the states. */
static inline bool word_wants(const Learner *learner, const Word *word, int row) {
  const int prefix = prefix_of_row(learner, row), depth = learner->tree->depths[prefix];
  return depth < word->length && word->prefixes[depth] == prefix;
}

typedef struct {
  int count;
  Word words[BLOCK_WORDS];
} WordBlock;

Status train_perceptron(const Learner *learner, const WordBlock *block);
Status train_delta(const Learner *learner, const WordBlock *block);

/* The order of the rows in an epoch, the same for every word. */
static inline int *epoch_order(const Learner *learner, int epoch) {
  Random random = random_stream(learner->key, DRAW_EPOCH_ORDER, epoch);
  return random_permutation(&random, learner->states->count);
}
