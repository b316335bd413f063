/* Settles every prefix and trains the output layer, each rank its own words, a block at a time. */
#include "cohort/decoders/exact.h"

#include "base/memory.h"
#include "cohort/decoders/checkpoint.h"
#include "cohort/decoders/learner.h"

typedef Status (*BlockRule)(const Learner *learner, const WordBlock *block);

static Status train_words(const CohortNetwork *network, BlockRule rule, const Learner *learner,
                          Checkpoint *checkpoint) {
  const Range own = network->layer->words;
  g_autofree WordBlock *block = g_new(WordBlock, 1);
  int left = 0;
  for (int i = 0; i < own.count; i++) left += !checkpoint->finished[i];
  Status status = PERCEPT_OK;
  for (int i = 0, total = left; left && status == PERCEPT_OK; left -= block->count) {
    const int size = MIN(left, round_up(divide_up(left, divide_up(left, BLOCK_WORDS)), 4 * LANES));
    for (block->count = 0; block->count < size; i++) {
      if (checkpoint->finished[i]) continue;
      block->words[block->count] = own.first + i;
      block->lengths[block->count] =
          targets_of_word(network->targets, own.first + i, block->prefixes[block->count]);
      block->count++;
    }
    status = stages_poll(learner->stages, 1 - (double)left / total);
    if (status == PERCEPT_OK) status = rule(learner, block);
    checkpoint_add(checkpoint, block->words, status == PERCEPT_OK ? block->count : 0);
  }
  status = stages_agree(learner->stages, status);
  checkpoint_add(checkpoint, NULL, 0);
  return status;
}

static Status poll_together(void *stages) { return stages_agree(stages, stages_poll(stages, -1)); }

static Status train(CohortNetwork *network, BlockRule rule, bool whitens) {
  const Parameters *parameters = network->run->parameters;
  TRY(network_settle_prefixes(network, training_copies(parameters)));
  const States *states = network->states;
  const Field *field = network->field;
  const float *rows = states_row(states, 0);
  const Interlude interlude = {poll_together, &network->stages};
  g_autoptr(Whitening) whitening = NULL;
  g_autoptr(SharedRows) whitened = NULL;

  stages_enter(&network->stages, STAGE_WHITEN);
  if (whitens)
    TRY(whitening_create(network->topology, rows, states->count, field->units, field->stride,
                         &whitening));
  network->layer = output_layer_create(targets_own_words(network->targets), field->stride);
  g_autoptr(Checkpoint) checkpoint = checkpoint_open(network->run, network->layer, whitening);
  network->restored_words = checkpoint->restored_words;
  if (checkpoint->restored_words == network->vocabulary->word_count) return PERCEPT_OK;
  if (whitening) {
    if (!checkpoint->factor_saved)
      TRY(whitening_factorise(whitening, rows, states->count, parameter_real(parameters, "ridge"),
                              interlude));
    checkpoint_add(checkpoint, NULL, 0);
    TRY(shared_rows_create(network->topology, states->count, states->exact->row_bytes, &whitened));
    TRY(whitening_apply(whitening, rows, states->count, whitened, interlude));
  }

  stages_enter(&network->stages, STAGE_TRAIN);
  const Learner learner = {.parameters = parameters,
                           .key = network->run->key,
                           .tree = network->tree,
                           .states = states,
                           .copies = training_copies(parameters),
                           .twins = network->twins,
                           .whitening = whitening,
                           .whitened = whitened ? whitened->data : NULL,
                           .layer = network->layer,
                           .stages = &network->stages};
  return train_words(network, rule, &learner, checkpoint);
}

Status exact_train_margin(CohortNetwork *network) { return train(network, train_margin, true); }

Status exact_train_perceptron(CohortNetwork *network) {
  return train(network, train_perceptron, false);
}

Status exact_train_delta(CohortNetwork *network) { return train(network, train_delta, false); }
