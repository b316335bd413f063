#include "cohort/learning/exact/learner.h"

#include "base/memory.h"

Status learner_begin(Learner *self, CohortNetwork *network,
                     StateSource (*samples)(const States *states)) {
  TRY(network_settle_prefixes(network, network->options.learning.copies));
  stages_enter(&network->stages, samples ? STAGE_WHITEN : STAGE_TRAIN);
  *self = (Learner){.options = &network->options.learning,
                    .tree = network->tree,
                    .states = network->states,
                    .stages = &network->stages};
  const StateSource sample = samples ? samples(network->states) : (StateSource){0};
  TRY(training_begin(&self->training, network, samples ? &sample : NULL, network->topology));
  self->layer = network->layer;
  for (int i = 0; i < self->layer->words.count; i++) self->total += !self->training.restored[i];
  self->left = self->total;
  return PERCEPT_OK;
}

Status learner_end(Learner *self, Status status) {
  status = stages_agree(self->stages, status);
  checkpoint_add(&self->training, NULL, 0);
  return status;
}

Word learner_take(Learner *self) {
  while (self->training.restored[self->next]) self->next++;
  self->left--;
  return targets_word(self->training.network->targets, self->layer->words.first + self->next++);
}

void learner_finish(Learner *self, const int *words, int count) {
  self->finished += count;
  checkpoint_add(&self->training, words, count);
}

Status train_in_blocks(CohortNetwork *network,
                       Status (*rule)(const Learner *learner, const Word *words, int count)) {
  g_auto(Learner) self = {0};
  TRY(learner_begin(&self, network, NULL));
  Status status = PERCEPT_OK;
  while (self.left && status == PERCEPT_OK) {
    const int even = divide_up(self.left, divide_up(self.left, BLOCK_WORDS));
    const int count = MIN(self.left, round_up(even, 4 * LANES));
    Word words[BLOCK_WORDS];
    int numbers[BLOCK_WORDS];
    for (int i = 0; i < count; i++) {
      words[i] = learner_take(&self);
      numbers[i] = words[i].number;
    }
    status = stages_poll(self.stages, learner_progress(&self));
    if (status == PERCEPT_OK) status = rule(&self, words, count);
    if (status == PERCEPT_OK) learner_finish(&self, numbers, count);
  }
  return learner_end(&self, status);
}
