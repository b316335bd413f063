#include "cohort/measures/verdicts.h"

#include "cohort/input/confusions.h"
#include "cohort/measures/measures.h"
#include "cohort/network/screen.h"

static void count_active(Verdicts *self, int row, int word) {
  const bool member = hearing_wants(self->hearing, row, word);
  if (!member && self->active[row] - self->members[row] < NAMED_INTRUDERS)
    g_array_append_vals(self->intruders, &(Intruder){row, word}, 1);
  self->active[row]++;
  self->members[row] += member;
}

static void note_active(Pair pair, void *context) {
  Verdicts *self = context;
  const Hearing *hearing = self->hearing;
  count_active(self, pair.row, pair.word);
  transition_note(&self->transitions[pair.row], hearing->network->layer, pair.word, hearing->states,
                  hearing->steps[pair.row].parent);
}

/* Training's last pass scored these very weights on every clean state. */
static bool is_silent_elsewhere(const Thresholds *thresholds) {
  return thresholds->ceiling <= thresholds->threshold;
}

static int by_row_and_word(const void *one, const void *other) {
  const Intruder *a = one, *b = other;
  return a->row != b->row ? a->row - b->row : a->word - b->word;
}

/* Scores a word on its own states. `complete` says that it is silent on all others. */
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

static Status judge(Verdicts *self, CohortNetwork *network, const Hearing *hearing) {
  MPI_Comm comm = network->run->comm;
  const Vocabulary *vocabulary = network->vocabulary;
  const OutputLayer *layer = network->layer;
  const int rows = hearing->count, sounds = vocabulary->starts[vocabulary->word_count];
  const bool clean = !hearing->own_states;
  *self = (Verdicts){.hearing = hearing,
                     .active = g_new0(int, rows),
                     .members = g_new0(int, rows),
                     .own_active = g_malloc0(sounds),
                     .transitions = g_new0(Transition, rows),
                     .intruders = g_array_new(FALSE, FALSE, sizeof(Intruder))};
  for (int word = layer->words.first; word < layer->words.first + layer->words.count; word++)
    judge_own_states(self, word, clean && is_silent_elsewhere(word_thresholds(layer, word)));
  const Search search = {
      hearing->states, {0, rows}, note_active, self, .skip = clean ? is_silent_elsewhere : NULL};
  TRY(stages_agree(&network->stages, layer_search(layer, search, &network->stages)));
  comm_reduce(comm, self->active, rows, MPI_INT, MPI_SUM);
  comm_reduce(comm, self->members, rows, MPI_INT, MPI_SUM);
  comm_reduce(comm, self->own_active, sounds, MPI_UINT8_T, MPI_BOR);
  transitions_join(comm, self->transitions, rows);
  g_autoptr(GArray) own = self->intruders;
  self->intruders = comm_gather(comm, own);
  if (self->intruders) g_array_sort(self->intruders, by_row_and_word);
  return PERCEPT_OK;
}

static void verdicts_clear(Verdicts *self) {
  if (self->intruders) g_array_unref(self->intruders);
  g_free(self->active);
  g_free(self->members);
  g_free(self->own_active);
  g_free(self->transitions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdicts, verdicts_clear)

Status cohorts_test(CohortNetwork *network, Bundle *record) {
  const Run *run = network->run;
  TRY(network_settle_prefixes(network, 1));
  stages_enter(&network->stages, STAGE_TEST);
  TRY(network_set_thresholds(network));
  bundle_add_int(record, "state_collisions", network->twins->collisions);
  const InputNoise noise = test_noise(network, DRAW_TEST_NOISE);
  const double *confusions = confusions_get(run, IN_TESTS);
  g_auto(Hearing) hearing = {0};
  g_auto(Verdicts) verdicts = {0};
  int unsettled = 0;
  TRY(hearing_begin(&hearing, network, noise, confusions));
  TRY(judge(&verdicts, network, &hearing));
  TRY(boundaries_test(network, &verdicts, noise, confusions, record, &unsettled));
  if (hearing.own_states) unsettled += hearing.own_states->unsettled;
  bundle_add_int(record, "unsettled_states", network->unsettled_in_training + unsettled);
  if (comm_rank(run->comm) == 0)
    verdicts_record(&verdicts, network->options.test.word_results, record);
  return PERCEPT_OK;
}
