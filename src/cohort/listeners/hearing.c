#include "cohort/listeners/hearing.h"

#include "cohort/input/confusions.h"
#include "cohort/run/draws.h"

static Steps *present_each_word(Hearing *self, const double *confusions, RunKey key) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  Steps *steps = steps_create();
  self->own_rows = g_new0(int, self->count);
  self->row_of_sound = self->own_rows;
  Random random = random_stream(key, DRAW_SUBSTITUTIONS, 0);
  for (int depth = 0; steps_count(steps) < self->count; depth++)
    for (int word = 0; word < vocabulary->word_count; word++) {
      if (word_length(vocabulary, word) <= depth) continue;
      const int at = vocabulary->starts[word] + depth;
      const Sound heard = {.phone = confusions_hear(confusions, vocabulary->phone_count,
                                                    vocabulary->sounds[at], &random)};
      const int row = steps_add(steps, depth ? self->row_of_sound[at - 1] : AT_REST, heard);
      self->own_rows[at] = row;
      self->prefixes[row] = self->network->tree->of_sound[at];
    }
  return steps;
}

static void copy_targets(Hearing *self) {
  const CohortNetwork *network = self->network;
  const int *starts = network->vocabulary->starts;
  const Range own = network->layer->words;
  self->wanted = g_new(int, starts[own.first + own.count] - starts[own.first] + 1);
  for (int word = own.first; word < own.first + own.count; word++)
    targets_of_word(network->targets, word, self->wanted + starts[word] - starts[own.first]);
}

Status hearing_create(CohortNetwork *network, InputNoise noise, const double *confusions,
                      Hearing **created) {
  const int sounds = network->vocabulary->starts[network->vocabulary->word_count];
  const bool clean = noise.deviation == 0 && !confusions;
  const int count = clean ? prefix_count(network->tree) : sounds;
  Hearing *self = g_new(Hearing, 1);
  *created = self;
  *self = (Hearing){.network = network,
                    .states = network->states,
                    .count = count,
                    .row_of_sound = network->tree->of_sound,
                    .parents = g_new(int, count),
                    .prefixes = g_new(int, count)};
  copy_targets(self);
  for (int row = 0; row < count; row++) self->prefixes[row] = row;
  g_autoptr(Steps) steps = clean ? NULL : present_each_word(self, confusions, noise.key);
  for (int row = 0; row < count; row++)
    self->parents[row] = (clean ? network->tree->steps + row : steps_at(steps, row))->parent;
  if (clean) return PERCEPT_OK;
  TRY(states_create(network->topology, network->field, count, &self->own_states));
  self->states = self->own_states;
  return states_settle(self->own_states, steps_at(steps, 0), count, self->states, 0, noise,
                       &network->stages);
}

void hearing_destroy(Hearing *self) {
  if (!self) return;
  states_destroy(self->own_states);
  g_free(self->own_rows);
  g_free(self->parents);
  g_free(self->prefixes);
  g_free(self->wanted);
  g_free(self);
}

bool hearing_wants(const Hearing *self, int row, int word) {
  const CohortNetwork *network = self->network;
  const int *starts = network->vocabulary->starts;
  const int prefix = self->prefixes[row], depth = network->tree->depths[prefix];
  return depth < word_length(network->vocabulary, word) &&
         self->wanted[starts[word] - starts[network->layer->words.first] + depth] == prefix;
}
