#include "cohort/answers/trace.h"

enum { STEPS_AT_ONCE = 1024 };

struct Trace {
  Dataset *file;
  Bundle *pending;
  size_t steps, units, steps_written, activations_written;
  bool graded, recorded;
};

Status trace_create(const char *path, const Vocabulary *vocabulary, const Sequences *sequences,
                    int units, Trace **created) {
  const size_t steps = sequences->sounds->len;
  Trace *self = g_new(Trace, 1);
  *created = self;
  *self = (Trace){.pending = bundle_create(),
                  .steps = steps,
                  .units = units,
                  .recorded = sequences_are_recorded(sequences)};
  TRY(dataset_create(path, "trace", &self->file));
  const Block blocks[] = {
      block_vector("phone", "step", steps, VALUE_TEXT, sequences->labels->pdata, "what was heard"),
      block_vector("word", "word", vocabulary->word_count, VALUE_TEXT, vocabulary->words,
                   "spelling")};
  for (size_t b = 0; b < G_N_ELEMENTS(blocks); b++) TRY(dataset_write(self->file, &blocks[b]));
  return PERCEPT_OK;
}

Status trace_note(Trace *self, const char *name, const char *value) {
  return dataset_set_attribute(self->file, NULL, name, value);
}

static Block column(const char *name, ValueType type, Extent rows, const char *help) {
  return (Block){.name = name,
                 .units = type == VALUE_FLOAT ? "1" : NULL,
                 .help = help,
                 .type = type,
                 .dimensions = 1,
                 .extents = {rows}};
}

static Status flush(Trace *self) {
  const Extent steps = {"step", self->steps, self->steps_written,
                        bundle_count(self->pending, "sequence", sizeof(int))};
  const Extent active = {"activation", 0, self->activations_written,
                         bundle_count(self->pending, "active_word", sizeof(int))};
  Block blocks[] = {
      column("sequence", VALUE_INT, steps, "number of the sequence, from 1"),
      column("position", VALUE_INT, steps, "phones heard"),
      column("time", VALUE_FLOAT, steps, "sound: ms from the word's onset"),
      column("boundary", VALUE_INT, steps, "1 if a word was found to end before this phone"),
      column("cohort_size", VALUE_INT, steps,
             "active words: this step's rows of the activation dimension"),
      column("active_word", VALUE_INT, active, "index of an active word"),
      column("active_margin", VALUE_FLOAT, active, "its score less its threshold"),
      column("active_probability", VALUE_FLOAT, active,
             "softmax: its word's probability, with the prior"),
      block_rows("state", steps, extent_whole("unit", self->units), NULL,
                 "the field after the phone")};
  for (size_t b = 0; b < G_N_ELEMENTS(blocks) - !self->units; b++) {
    if (!self->graded && g_str_equal(blocks[b].name, "active_probability")) continue;
    if (g_str_equal(blocks[b].name, "time")) {
      if (!self->recorded) continue;
      blocks[b].units = "ms";
    }
    blocks[b].data = bundle_get(self->pending, blocks[b].name, NULL);
    TRY(dataset_write(self->file, &blocks[b]));
  }
  self->steps_written += steps.count;
  self->activations_written += active.count;
  bundle_destroy(self->pending);
  self->pending = bundle_create();
  return PERCEPT_OK;
}

Status trace_add(Trace *self, const Percept *percept, int position) {
  self->graded = percept->belief != NULL;
  bundle_add_int(self->pending, "sequence", percept->sequence + 1);
  bundle_add_int(self->pending, "position", position);
  if (self->recorded)
    bundle_add_float(self->pending, "time",
                     (float)sound_placement(percept->rows->steps[percept->row].sound)->time);
  bundle_add_int(self->pending, "boundary", percept->boundary);
  bundle_add_int(self->pending, "cohort_size", percept->active_count);
  const float *state = self->units ? states_row(percept->rows->states, percept->row) : NULL;
  if (state) bundle_add(self->pending, "state", state, self->units * sizeof(float));
  for (int i = 0; i < percept->active_count; i++) {
    bundle_add_int(self->pending, "active_word", percept->active[i].word);
    bundle_add_float(self->pending, "active_margin", (float)percept->active[i].score);
    if (percept->belief)
      bundle_add_float(self->pending, "active_probability", (float)percept->active[i].probability);
  }
  return bundle_count(self->pending, "sequence", sizeof(int)) < STEPS_AT_ONCE ? PERCEPT_OK
                                                                              : flush(self);
}

Status trace_publish(Trace *self) {
  TRY(flush(self));
  return dataset_publish(self->file);
}

void trace_destroy(Trace *self) {
  if (!self) return;
  dataset_destroy(self->file);
  bundle_destroy(self->pending);
  g_free(self);
}
