#include "cohort/measures/verdicts.h"

#include "cohort/network/screen.h"

static void count_active(Verdicts *self, int row, int word) {
  const bool member = hearing_wants(self->hearing, row, word);
  if (!member && self->active[row] - self->members[row] < NAMED_INTRUDERS)
    g_array_append_vals(self->intruders, &(Intruder){row, word}, 1);
  self->active[row]++;
  self->members[row] += member;
}

static void note_active(int row, int word, void *context) {
  Verdicts *self = context;
  const Hearing *hearing = self->hearing;
  const int parent = hearing->parents[row];
  count_active(self, row, word);
  transition_note(&self->transitions[row], hearing->network->layer, word,
                  parent == AT_REST ? NULL : states_row(hearing->states, parent));
}

/* Training's last pass scored these very weights on every clean state. */
static bool is_silent_elsewhere(const Thresholds *thresholds) {
  return thresholds->ceiling <= thresholds->threshold;
}

static int by_row_and_word(const void *one, const void *other) {
  const Intruder *a = one, *b = other;
  return a->row != b->row ? a->row - b->row : a->word - b->word;
}

/* Scores a word on its own states. If it is known to be silent on all others, that is its verdict.
 */
static void judge_own_states(Verdicts *self, int word, bool complete) {
  const Hearing *hearing = self->hearing;
  const CohortNetwork *network = hearing->network;
  uint8_t *own_active = self->own_active + network->vocabulary->starts[word];
  const Thresholds *thresholds = word_thresholds(network->layer, word);
  const bool proven = complete && thresholds->floor > thresholds->threshold;
  for (int position = 0; position < word_length(network->vocabulary, word); position++) {
    const int row = hearing_row(hearing, word, position);
    own_active[position] =
        proven || word_is_active(network->layer, word, states_row(hearing->states, row));
    if (!complete || !own_active[position]) continue;
    count_active(self, row, word);
    self->transitions[row].any_active = 1;
    self->transitions[row].any_new |= position > 0 && !own_active[position - 1];
  }
}

Status verdicts_create(CohortNetwork *network, const Hearing *hearing, Verdicts **created) {
  MPI_Comm comm = network->run->comm;
  const Vocabulary *vocabulary = network->vocabulary;
  const OutputLayer *layer = network->layer;
  const int rows = hearing->count, sounds = vocabulary->starts[vocabulary->word_count];
  const bool clean = !hearing->own_states;
  Verdicts *self = g_new(Verdicts, 1);
  *created = self;
  *self = (Verdicts){.hearing = hearing,
                     .active = g_new0(int, rows),
                     .members = g_new0(int, rows),
                     .own_active = g_malloc0(sounds),
                     .transitions = g_new0(Transition, rows),
                     .intruders = g_array_new(FALSE, FALSE, sizeof(Intruder))};
  for (int word = layer->words.first; word < layer->words.first + layer->words.count; word++)
    judge_own_states(self, word, clean && is_silent_elsewhere(word_thresholds(layer, word)));
  TRY(stages_agree(&network->stages,
                   layer_active(layer, clean ? is_silent_elsewhere : NULL, hearing->states,
                                (Range){0, rows}, note_active, self, &network->stages)));
  comm_reduce(comm, self->active, rows, MPI_INT, MPI_SUM);
  comm_reduce(comm, self->members, rows, MPI_INT, MPI_SUM);
  comm_reduce(comm, self->own_active, sounds, MPI_UINT8_T, MPI_BOR);
  transitions_join(comm, self->transitions, rows);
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
  g_free(self->transitions);
  g_free(self);
}

int verdicts_first_error(const Verdicts *self, int word) {
  const CohortNetwork *network = self->hearing->network;
  for (int position = 0; position < word_length(network->vocabulary, word); position++) {
    const int row = hearing_row(self->hearing, word, position);
    const int size = network->cohort_sizes[self->hearing->prefixes[row]];
    if (self->active[row] != size || self->members[row] != size) return position;
  }
  return -1;
}
