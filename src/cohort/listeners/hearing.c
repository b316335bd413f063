#include "cohort/listeners/hearing.h"

#include "cohort/input/confusions.h"

static void speak_each_word(Hearing *self, const double *confusions, RunKey key) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  self->own_steps = steps_create();
  self->own_rows = g_new0(int, self->count);
  Random random = random_stream(key, DRAW_SUBSTITUTIONS, 0);
  for (int depth = 0; steps_count(self->own_steps) < self->count; depth++)
    for (int word = 0; word < vocabulary->word_count; word++) {
      if (word_length(vocabulary, word) <= depth) continue;
      const int at = vocabulary->starts[word] + depth;
      const Sound heard = {.phone = confusions_hear(confusions, vocabulary->phone_count,
                                                    vocabulary->sounds[at], &random)};
      const int row = steps_add(self->own_steps, depth ? self->own_rows[at - 1] : AT_REST, heard);
      self->own_rows[at] = row;
      self->prefixes[row] = self->network->tree->of_sound[at];
    }
  self->steps = steps_at(self->own_steps, 0);
  self->row_of_sound = self->own_rows;
}

Status hearing_begin(Hearing *self, CohortNetwork *network, InputNoise noise,
                     const double *confusions) {
  const int sounds = network->vocabulary->starts[network->vocabulary->word_count];
  const bool clean = noise.deviation == 0 && !confusions;
  const int count = clean ? prefix_count(network->tree) : sounds;
  *self = (Hearing){.network = network,
                    .count = count,
                    .steps = network->tree->steps,
                    .states = network->states,
                    .row_of_sound = network->tree->of_sound,
                    .prefixes = g_new(int, count)};
  for (int row = 0; row < count; row++) self->prefixes[row] = row;
  if (clean) return PERCEPT_OK;
  speak_each_word(self, confusions, noise.key);
  TRY(states_create(network->topology, network->field, count, &self->own_states));
  self->states = self->own_states;
  return states_settle(self->own_states, self->steps, count, self->states, 0, noise,
                       &network->stages);
}

void hearing_clear(Hearing *self) {
  g_clear_pointer(&self->own_steps, g_array_unref);
  states_destroy(self->own_states);
  g_free(self->own_rows);
  g_free(self->prefixes);
}
