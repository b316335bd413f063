/* This rank's words that are still to be learnt. A decoder takes them in order, and hands each back
   when it is done, to be saved with the next checkpoint. */
#pragma once

#include "cohort/network/checkpoint.h"
#include "cohort/prefixes/targets.h"

/* A row of the target matrix. */
typedef struct {
  int number, length;
  int prefixes[LONGEST_WORD]; /* by depth */
} Word;

typedef struct {
  const Targets *targets;
  Checkpoint *checkpoint;
  int next;                  /* counted from the rank's first word */
  int total, left, finished; /* `left` are not yet taken */
} WordQueue;

WordQueue word_queue_create(const Targets *targets, Checkpoint *checkpoint);
/* Some must be left. */
void word_queue_take(WordQueue *queue, Word *word);
void word_queue_finish(WordQueue *queue, const int *words, int count);
static inline double word_queue_progress(const WordQueue *queue) {
  return (double)queue->finished / MAX(queue->total, 1);
}
