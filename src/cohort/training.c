/* Trains the output layer, each rank its own words, a block at a time. */
#include "base/memory.h"
#include "cohort/checkpoint.h"
#include "cohort/learner.h"
#include "cohort/simulation.h"

static Status train_words(const Simulation *simulation, const Learner *learner,
                          Checkpoint *checkpoint) {
  /* In the order of the key's words. */
  Status (*const decoders[])(const Learner *, const WordBlock *) = {train_margin, train_perceptron,
                                                                    train_delta};
  const int decoder = parameter_choice(learner->parameters, "decoder");
  const Range own = simulation->layer->words;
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
          targets_of_word(simulation->targets, own.first + i, block->prefixes[block->count]);
      block->count++;
    }
    status = stages_poll(learner->stages, 1 - (double)left / total);
    if (status == PERCEPT_OK) status = decoders[decoder](learner, block);
    checkpoint_add(checkpoint, block->words, status == PERCEPT_OK ? block->count : 0);
  }
  status = stages_agree(learner->stages, status);
  checkpoint_add(checkpoint, NULL, 0);
  return status;
}

static Status poll_together(void *stages) { return stages_agree(stages, stages_poll(stages, -1)); }

Status simulation_train(Simulation *simulation) {
  const Parameters *parameters = simulation->run->parameters;
  const States *states = simulation->states;
  const Field *field = simulation->field;
  const float *rows = states_row(states, 0);
  const Interlude interlude = {poll_together, &simulation->stages};
  g_autoptr(Whitening) whitening = NULL;
  g_autoptr(SharedRows) whitened = NULL;

  stages_enter(&simulation->stages, STAGE_WHITEN);
  if (parameter_is(parameters, "decoder", "margin"))
    TRY(whitening_create(simulation->topology, rows, states->count, field->units, field->stride,
                         &whitening));
  simulation->layer = output_layer_create(targets_own_words(simulation->targets), field->stride);
  g_autoptr(Checkpoint) checkpoint = checkpoint_open(simulation->run, simulation->layer, whitening);
  simulation->restored_words = checkpoint->restored_words;
  if (checkpoint->restored_words == simulation->vocabulary->word_count) return PERCEPT_OK;
  if (whitening) {
    if (!checkpoint->factor_saved)
      TRY(whitening_factorise(whitening, rows, states->count, parameter_real(parameters, "ridge"),
                              interlude));
    checkpoint_add(checkpoint, NULL, 0);
    TRY(shared_rows_create(simulation->topology, states->count, states->exact->row_bytes,
                           &whitened));
    TRY(whitening_apply(whitening, rows, states->count, whitened, interlude));
  }

  stages_enter(&simulation->stages, STAGE_TRAIN);
  const Learner learner = {
      parameters,         simulation->run->key, simulation->tree, states,
      simulation->copies, simulation->twins,    whitening,        whitened ? whitened->data : NULL,
      simulation->layer,  &simulation->stages};
  return train_words(simulation, &learner, checkpoint);
}
