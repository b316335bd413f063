#include "cohort/learning/exact/word_queue.h"

WordQueue word_queue_create(const Targets *targets, Checkpoint *checkpoint) {
  WordQueue queue = {.targets = targets, .checkpoint = checkpoint};
  for (int i = 0; i < targets->own.count; i++) queue.total += !checkpoint->finished[i];
  queue.left = queue.total;
  return queue;
}

void word_queue_take(WordQueue *queue, Word *word) {
  while (queue->checkpoint->finished[queue->next]) queue->next++;
  word->number = queue->targets->own.first + queue->next;
  word->length = targets_of_word(queue->targets, word->number, word->prefixes);
  queue->next++;
  queue->left--;
}

void word_queue_finish(WordQueue *queue, const int *words, int count) {
  queue->finished += count;
  checkpoint_add(queue->checkpoint, words, count);
}
