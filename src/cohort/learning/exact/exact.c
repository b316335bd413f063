/* Settles every prefix and trains the output layer, each rank its own words. */
#include "cohort/learning/exact/exact.h"

#include "base/memory.h"
#include "cohort/learning/margin/margin.h"

typedef Status (*BlockRule)(const Learner *learner, const WordBlock *block);

static Status settle(CohortNetwork *network, Learner *learner) {
  const Parameters *parameters = network->run->parameters;
  TRY(network_settle_prefixes(network, training_copies(parameters)));
  network->layer = output_layer_create(network->targets->own, network->field->stride);
  *learner = (Learner){.parameters = parameters,
                       .key = network->run->key,
                       .tree = network->tree,
                       .states = network->states,
                       .copies = training_copies(parameters),
                       .layer = network->layer,
                       .stages = &network->stages};
  return PERCEPT_OK;
}

/* Waits for the other ranks, and saves what is unsaved if the job is stopping. */
static Status end_training(CohortNetwork *network, Checkpoint *checkpoint, Status status) {
  status = stages_agree(&network->stages, status);
  checkpoint_add(checkpoint, NULL, 0);
  return status;
}

static Status train_blocks(const Learner *learner, WordQueue *queue, BlockRule rule) {
  g_autofree WordBlock *block = g_new(WordBlock, 1);
  while (queue->left) {
    const int even = divide_up(queue->left, divide_up(queue->left, BLOCK_WORDS));
    int numbers[BLOCK_WORDS];
    block->count = MIN(queue->left, round_up(even, 4 * LANES));
    for (int i = 0; i < block->count; i++) {
      word_queue_take(queue, &block->words[i]);
      numbers[i] = block->words[i].number;
    }
    TRY(stages_poll(learner->stages, word_queue_progress(queue)));
    TRY(rule(learner, block));
    word_queue_finish(queue, numbers, block->count);
  }
  return PERCEPT_OK;
}

static Status train_by_rule(CohortNetwork *network, BlockRule rule) {
  Learner learner;
  TRY(settle(network, &learner));
  stages_enter(&network->stages, STAGE_TRAIN);
  g_autoptr(Checkpoint) checkpoint = checkpoint_open(network->run, network->layer, NULL);
  network->restored_words = checkpoint->restored_words;
  WordQueue queue = word_queue_create(network->targets, checkpoint);
  return end_training(network, checkpoint, train_blocks(&learner, &queue, rule));
}

Status exact_train_perceptron(CohortNetwork *network) {
  return train_by_rule(network, train_perceptron);
}

Status exact_train_delta(CohortNetwork *network) { return train_by_rule(network, train_delta); }

static Status poll_together(void *stages) { return stages_agree(stages, stages_poll(stages, -1)); }

Status exact_train_margin(CohortNetwork *network) {
  Learner learner;
  TRY(settle(network, &learner));

  stages_enter(&network->stages, STAGE_WHITEN);
  const StateSource sample = covariance_sample(network->states);
  g_autoptr(Whitening) whitening = NULL;
  TRY(whitening_create(network->topology, &sample, &whitening));
  g_autoptr(Checkpoint) checkpoint = checkpoint_open(network->run, network->layer, whitening);
  network->restored_words = checkpoint->restored_words;
  if (checkpoint->restored_words == network->vocabulary->word_count) return PERCEPT_OK;
  if (!checkpoint->factor_saved)
    TRY(whitening_factorise(whitening, &sample, parameter_real(learner.parameters, "ridge"),
                            (Interlude){poll_together, &network->stages}));
  checkpoint_add(checkpoint, NULL, 0);
  g_autoptr(SharedRows) whitened = NULL;
  TRY(whitened_create(whitening, network->states, &network->stages, &whitened));

  stages_enter(&network->stages, STAGE_TRAIN);
  g_autoptr(Neighbours) neighbours = NULL;
  TRY(neighbours_create(network->topology, network->tree, network->targets, &neighbours));
  const Guides guides = {.whitening = whitening,
                         .whitened = whitened,
                         .neighbours = neighbours,
                         .twins = network->twins};
  WordQueue queue = word_queue_create(network->targets, checkpoint);
  return end_training(network, checkpoint, train_margin(&learner, &guides, &queue));
}
