#include "cohort/verdicts.h"

#include "cohort/screen.h"

static void note_active(int row, int word, void *context) {
  Verdicts *self = context;
  const bool member = hearing_wants(self->hearing, row, word);
  if (!member && self->active[row] - self->members[row] < NAMED_INTRUDERS)
    g_array_append_vals(self->intruders, &(Intruder){row, word}, 1);
  self->active[row]++, self->members[row] += member;
}

/* Training's last pass scored these very weights on every clean state. */
static bool is_silent_elsewhere(const Levels *levels) {
  return levels->ceiling <= levels->threshold;
}

static int by_row_and_word(const void *one, const void *other) {
  const Intruder *a = one, *b = other;
  return a->row != b->row ? a->row - b->row : a->word - b->word;
}

Status verdicts_create(Simulation *simulation, const Hearing *hearing, Verdicts **created) {
  MPI_Comm comm = simulation->run->comm;
  const Vocabulary *vocabulary = simulation->vocabulary;
  const OutputLayer *layer = simulation->layer;
  const int rows = hearing->count, sounds = vocabulary->starts[vocabulary->word_count];
  const bool clean = !hearing->own_states;
  Verdicts *self = *created = g_new(Verdicts, 1);
  *self = (Verdicts){hearing, g_new0(int, rows), g_new0(int, rows), g_malloc0(sounds),
                     g_array_new(FALSE, FALSE, sizeof(Intruder))};
  for (int word = layer->words.first; word < layer->words.first + layer->words.count; word++)
    for (int position = 0; position < word_length(vocabulary, word); position++) {
      const int row = hearing_row(hearing, word, position);
      if (!word_is_active(layer, word, states_row(hearing->states, row))) continue;
      self->own_active[vocabulary->starts[word] + position] = 1;
      if (clean && is_silent_elsewhere(word_levels(layer, word))) note_active(row, word, self);
    }
  TRY(stages_agree(&simulation->stages,
                   layer_active(layer, clean ? is_silent_elsewhere : NULL, hearing->states,
                                (Range){0, rows}, note_active, self, &simulation->stages)));
  comm_reduce(comm, self->active, rows, MPI_INT, MPI_SUM);
  comm_reduce(comm, self->members, rows, MPI_INT, MPI_SUM);
  comm_reduce(comm, self->own_active, sounds, MPI_UINT8_T, MPI_BOR);
  g_autoptr(GArray) own = self->intruders;
  self->intruders = comm_gather(comm, own);
  if (self->intruders) g_array_sort(self->intruders, by_row_and_word);
  return PERCEPT_OK;
}

void verdicts_destroy(Verdicts *self) {
  if (!self) return;
  if (self->intruders) g_array_unref(self->intruders);
  g_free(self->active);
  g_free(self->members);
  g_free(self->own_active);
  g_free(self);
}

int verdicts_first_error(const Verdicts *self, int word) {
  const Simulation *simulation = self->hearing->simulation;
  for (int position = 0; position < word_length(simulation->vocabulary, word); position++) {
    const int row = hearing_row(self->hearing, word, position);
    const int size = simulation->cohort_sizes[self->hearing->prefixes[row]];
    if (self->active[row] != size || self->members[row] != size) return position;
  }
  return -1;
}
