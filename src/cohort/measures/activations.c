#include "cohort/measures/activations.h"

#include "base/memory.h"

void activations_describe(const Parameters *parameters G_GNUC_UNUSED, const void *network,
                          const Receiver *receiver) {
  const Vocabulary *vocabulary = ((const CohortNetwork *)network)->vocabulary;
  const int count = vocabulary->word_count;
  g_autoptr(TextIndex) uses = text_index_create();
  g_auto(GStrv) labels = g_new0(char *, count + 1);
  for (int word = 0; word < count; word++) {
    const char *spelling = vocabulary->words[word];
    const int use = MAX(0, text_index_find(uses, spelling)) + 1;
    text_index_set(uses, spelling, use);
    labels[word] = use > 1 ? g_strdup_printf("%s(%d)", spelling, use) : g_strdup(spelling);
  }
  receiver_give(receiver, block_vector("word", "word", count, VALUE_TEXT, labels, "word"));
  receiver_give(receiver, block_vector("spelling", "word", count, VALUE_TEXT, vocabulary->words,
                                       "best-known spelling"));
  receiver_give(receiver, block_vector("pronunciation", "word", count, VALUE_TEXT,
                                       vocabulary->pronunciations, "phones"));
}

/* Each has a row for every step of a trial, or for its end. */
typedef struct {
  float *states, *scores;
  float *probabilities; /* NULL unless the listener has beliefs */
} Layers;

static void layers_clear(Layers *self) {
  g_free(self->states);
  g_free(self->scores);
  g_free(self->probabilities);
}

typedef struct {
  const Listener *listener;
  size_t trials, positions, units, words;
  Layers steps, ends;
} Watcher;

static void watcher_clear(Watcher *self) {
  layers_clear(&self->steps);
  layers_clear(&self->ends);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watcher, watcher_clear)

static float *missing_values(size_t count) {
  float *values = aligned_new(float, count);
  for (size_t i = 0; i < count; i++) values[i] = NAN;
  return values;
}

static Layers layers_create(const Watcher *self, size_t rows) {
  return (Layers){missing_values(rows * self->units), missing_values(rows * self->words),
                  self->listener->has_beliefs ? missing_values(rows * self->words) : NULL};
}

static void note_step(const Watcher *self, const Percept *percept, Layers layers, size_t row) {
  const Listener *listener = self->listener;
  memcpy(layers.states + row * self->units, states_row(percept->rows->states, percept->row),
         self->units * sizeof(float));
  for (size_t word = 0; word < self->words; word++) {
    const size_t at = row * self->words + word;
    const double score = listener->score(listener, percept, (int)word);
    layers.scores[at] = (float)score;
    if (!layers.probabilities) continue;
    const double strength = score + listener->priors[word];
    layers.probabilities[at] =
        (float)at_most_certain(belief_probability(percept->belief, strength));
  }
}

static Status note_trial(const Percept *percepts, int count, void *context) {
  const Watcher *self = context;
  const size_t trial = percepts->sequence;
  for (int i = 0; i < count; i++)
    note_step(self, &percepts[i], self->steps, trial * self->positions + i);
  note_step(self, percepts[count - 1].ended, self->ends, trial);
  return PERCEPT_OK;
}

static void give_layer(const Watcher *self, Block block, const float *steps, const float *ends) {
  const Receiver *receiver = self->listener->network->run->activations;
  const Extent trials = extent_whole("trial", self->trials), width = block.extents[0];
  g_autofree char *final_name = g_strconcat("final_", block.name, NULL);
  g_autofree char *final_help = g_strconcat(block.help, ", once the word has ended", NULL);
  block.dimensions = 3;
  block.extents[0] = trials;
  block.extents[1] = extent_whole("position", self->positions);
  block.extents[2] = width;
  block.data = steps;
  receiver_give(receiver, block);
  receiver_give(receiver, block_rows(final_name, trials, width, ends, final_help));
}

static void give_layers(const Watcher *self) {
  give_layer(self, block_vector("field", "unit", self->units, VALUE_FLOAT, NULL, "the field"),
             self->steps.states, self->ends.states);
  give_layer(self,
             block_vector("score", "word", self->words, VALUE_FLOAT, NULL,
                          "the word's score less its threshold"),
             self->steps.scores, self->ends.scores);
  if (self->listener->has_beliefs)
    give_layer(self,
               block_vector("probability", "word", self->words, VALUE_FLOAT, NULL,
                            "the probability of the word, so pronounced"),
               self->steps.probabilities, self->ends.probabilities);
}

static void give_steps(const Watcher *self, const Sequences *heard) {
  const Receiver *receiver = self->listener->network->run->activations;
  const bool recorded = sequences_are_recorded(heard);
  g_autofree const char **phones = g_new(const char *, self->trials * self->positions);
  g_autofree float *times = missing_values(self->trials * self->positions);
  for (size_t trial = 0; trial < self->trials; trial++) {
    const Range sounds = sequence_at(heard, (int)trial);
    for (int i = 0; i < (int)self->positions; i++) {
      const size_t at = trial * self->positions + i;
      phones[at] = i < sounds.count ? heard->labels->pdata[sounds.first + i] : "";
      if (recorded && i < sounds.count) times[at] = (float)stretches_time(heard, (int)trial, i + 1);
    }
  }
  Block block =
      block_rows("time", extent_whole("trial", self->trials),
                 extent_whole("position", self->positions), times, "from the word's onset");
  block.units = "ms";
  if (recorded) receiver_give(receiver, block);
  receiver_give(receiver, (Block){.name = "phone",
                                  .help = "what was heard",
                                  .type = VALUE_TEXT,
                                  .dimensions = 2,
                                  .extents = {block.extents[0], block.extents[1]},
                                  .data = phones});
}

Status activations_give(Listener *listener, const Sequences *heard, InputNoise noise) {
  g_auto(Watcher) self = {.listener = listener,
                          .trials = sequence_count(heard),
                          .units = listener->network->field->units,
                          .words = listener->network->vocabulary->word_count};
  for (int trial = 0; trial < sequence_count(heard); trial++)
    self.positions = MAX(self.positions, (size_t)sequence_at(heard, trial).count);
  const size_t each_step = self.units + (listener->has_beliefs ? 2 : 1) * self.words;
  TRY(receiver_check_size(sequence_count(heard), (double)((self.positions + 1) * each_step)));
  self.steps = layers_create(&self, self.trials * self.positions);
  self.ends = layers_create(&self, self.trials);
  const Listening listening = {
      .noise = noise, .silence = SILENCE_AT_END, .report = note_trial, .context = &self};
  TRY(listener_hear(listener, heard, listening));
  give_layers(&self);
  give_steps(&self, heard);
  return PERCEPT_OK;
}
