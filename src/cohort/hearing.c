#include "cohort/hearing.h"

#include "cohort/confusions.h"
#include "cohort/draws.h"

static Steps *present_each_word(Hearing *self, const double *confusions, RunKey key) {
  const Vocabulary *vocabulary = self->simulation->vocabulary;
  Steps *steps = steps_create();
  Random random = random_stream(key, DRAW_SUBSTITUTIONS, 0);
  for (int depth = 0; steps_count(steps) < self->count; depth++)
    for (int word = 0; word < vocabulary->word_count; word++) {
      if (word_length(vocabulary, word) <= depth) continue;
      const int at = vocabulary->starts[word] + depth;
      const Sound heard = {.phone = confusions_hear(confusions, vocabulary->phone_count,
                                                    vocabulary->sounds[at], &random)};
      const int row = self->row_of_sound[at] =
          steps_add(steps, depth ? self->row_of_sound[at - 1] : AT_REST, heard);
      self->prefixes[row] = self->simulation->tree->of_sound[at];
    }
  return steps;
}

static void copy_targets(Hearing *self) {
  const Simulation *simulation = self->simulation;
  const int *starts = simulation->vocabulary->starts;
  const Range own = simulation->layer->words;
  self->wanted = g_new(int, starts[own.first + own.count] - starts[own.first] + 1);
  for (int word = own.first; word < own.first + own.count; word++)
    targets_of_word(simulation->targets, word, self->wanted + starts[word] - starts[own.first]);
}

Status hearing_create(Simulation *simulation, InputNoise noise, const double *confusions,
                      Hearing **created) {
  const int sounds = simulation->vocabulary->starts[simulation->vocabulary->word_count];
  const bool clean = noise.deviation == 0 && !confusions;
  const int count = clean ? prefix_count(simulation->tree) : sounds;
  Hearing *self = *created = g_new(Hearing, 1);
  *self = (Hearing){simulation,
                    simulation->states,
                    NULL,
                    count,
                    g_memdup2(simulation->tree->of_sound, sounds * sizeof(int)),
                    g_new(int, count),
                    NULL};
  copy_targets(self);
  for (int row = 0; row < count; row++) self->prefixes[row] = row;
  if (clean) return PERCEPT_OK;
  g_autoptr(Steps) steps = present_each_word(self, confusions, noise.key);
  TRY(states_create(simulation->topology, simulation->field, count, &self->own_states));
  self->states = self->own_states;
  return states_settle(self->own_states, steps_at(steps, 0), count, self->states, 0, noise,
                       &simulation->stages);
}

void hearing_destroy(Hearing *self) {
  if (!self) return;
  states_destroy(self->own_states);
  g_free(self->row_of_sound);
  g_free(self->prefixes);
  g_free(self->wanted);
  g_free(self);
}

bool hearing_wants(const Hearing *self, int row, int word) {
  const Simulation *simulation = self->simulation;
  const int *starts = simulation->vocabulary->starts;
  const int prefix = self->prefixes[row], depth = simulation->tree->depths[prefix];
  return depth < word_length(simulation->vocabulary, word) &&
         self->wanted[starts[word] - starts[simulation->layer->words.first] + depth] == prefix;
}
