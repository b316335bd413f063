/* What the exact decoders learn from: the state of every prefix. Each rank trains its own words,
   with no communication. */
#pragma once

#include "cohort/learning/shared/training.h"
#include "cohort/network/screen.h"

typedef struct {
  Training training;
  const LearningOptions *options;
  const PrefixTree *tree;
  const States *states; /* each copy of every prefix in turn: the clean ones, then the noisy */
  OutputLayer *layer;
  Stages *stages;
  int next;                  /* of this rank's words, counted from its first */
  int total, left, finished; /* of those that were not restored; `left` are not yet taken */
} Learner;

/* Collective: settles the prefixes and begins the training, which whitens if it `samples` them. */
Status learner_begin(Learner *learner, CohortNetwork *network,
                     StateSource (*samples)(const States *states));
/* Collective: waits for the other ranks, and saves what is unsaved if the job is stopping. */
Status learner_end(Learner *learner, Status status);
static inline void learner_clear(Learner *learner) { training_clear(&learner->training); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Learner, learner_clear)

/* The next word, of which some must be left. */
Word learner_take(Learner *learner);
/* Hands words back when they are learnt, to be saved with the next checkpoint. */
void learner_finish(Learner *learner, const int *words, int count);
static inline double learner_progress(const Learner *learner) {
  return (double)learner->finished / MAX(learner->total, 1);
}

static inline int prefix_of_row(const Learner *learner, int row) {
  return learner->options->copies > 1 ? row % prefix_count(learner->tree) : row;
}

/* Whether the word should be active in a row of the states. */
static inline bool word_wants(const Learner *learner, const Word *word, int row) {
  return word_has_prefix(word, learner->tree, prefix_of_row(learner, row));
}

/* The word's own states: the clean ones, then each noisy copy. */
static inline int own_row_count(const Learner *learner, const Word *word) {
  return word->length * learner->options->copies;
}
static inline int own_row(const Learner *learner, const Word *word, int i) {
  return i / word->length * prefix_count(learner->tree) + word->prefixes[i % word->length];
}

/* The order of the rows in an epoch, the same for every word. */
static inline int *epoch_order(const Learner *learner, int epoch) {
  Random random = random_stream(learner->stages->run->key, DRAW_EPOCH_ORDER, epoch);
  return random_permutation(&random, learner->states->count);
}

/* Collective: the whole training by a rule that learns up to BLOCK_WORDS words at a time. */
Status train_in_blocks(CohortNetwork *network,
                       Status (*rule)(const Learner *learner, const Word *words, int count));
Status perceptron_train(CohortNetwork *network);
Status delta_train(CohortNetwork *network);
