/* Presents the user's trials, each from rest, and gives the rows of `trials` and `steps`. */
#include "cohort/readout/trials.h"

#include <math.h>

#include "cohort/decoders/decoder.h"
#include "cohort/readout/listener.h"

enum { NO_WORD = -1, TARGET = 0 };

typedef struct {
  const CohortNetwork *network;
  size_t role_count;
  const char **roles, **items, **named;
  int *named_words; /* beside `named`; NO_WORD if there is none, or it was not learnt */
  Sequences sequences;
  float *scores; /* for each sound and role */
  /* On the first rank: the word that has been the only one active, and since which position. */
  int lone_word, lone_since;
  Bundle *record;
} Experiment;

static void experiment_clear(Experiment *self) {
  g_free(self->roles);
  g_free(self->items);
  g_free(self->named);
  g_free(self->named_words);
  sequences_clear(&self->sequences);
  g_free(self->scores);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Experiment, experiment_clear)

/* Of a word's pronunciations that were learnt, the one that is heard, or else the first. */
static int choose_word(const TextIndex *word_of, char **forms, const char *heard) {
  int chosen = NO_WORD;
  for (char **form = forms; *form; form++) {
    const int word = text_index_find(word_of, *form);
    if (word >= 0 && (chosen == NO_WORD || g_strcmp0(*form, heard) == 0)) chosen = word;
  }
  return chosen;
}

static char *sequence_text(const Sequences *sequences, int index) {
  const Range sounds = sequence_at(sequences, index);
  GString *text = g_string_new(NULL);
  for (int i = 0; i < sounds.count; i++)
    g_string_append_printf(text, "%s%s", i ? " " : "",
                           (char *)sequences->labels->pdata[sounds.first + i]);
  return g_string_free(text, FALSE);
}

static Status list_stimuli(Experiment *self, const Bundle *stimuli) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  size_t trials = 0;
  g_autofree const char **phones = bundle_texts(stimuli, "phones", &trials);
  g_autofree const char **all_forms = bundle_texts(stimuli, "forms", NULL);
  g_autoptr(TextIndex) word_of = text_index_create();
  for (int w = 0; w < vocabulary->word_count; w++)
    text_index_set(word_of, vocabulary->pronunciations[w], w);
  self->named_words = g_new0(int, trials * self->role_count);
  for (size_t trial = 0; trial < trials; trial++) {
    const bool has_phones = phones[trial][0];
    if (has_phones) TRY(sequences_read(&self->sequences, phones[trial]));
    g_autofree char *heard = has_phones ? sequence_text(&self->sequences, (int)trial) : NULL;
    for (size_t role = 0; role < self->role_count; role++) {
      const size_t at = trial * self->role_count + role;
      g_auto(GStrv) forms = g_strsplit(all_forms[at], "\n", -1);
      const int word = choose_word(word_of, forms, heard);
      self->named_words[at] = word;
      if (role != TARGET || has_phones) continue;
      TRY(sequences_read(&self->sequences,
                         word == NO_WORD ? forms[0] : vocabulary->pronunciations[word]));
    }
  }
  return PERCEPT_OK;
}

/* The only active word or, of several, the strongest that is as long as what was heard. */
static int response_to(const Vocabulary *vocabulary, const Percept *last) {
  if (last->active_count == 1) return last->active[0].word;
  const Activation *best = NULL;
  for (int i = 0; i < last->active_count; i++) {
    const Activation *candidate = &last->active[i];
    if (word_length(vocabulary, candidate->word) != last->position + 1) continue;
    if (!best || candidate->margin > best->margin) best = candidate;
  }
  return best ? best->word : NO_WORD;
}

/* The response's recognition point, as in the results for each word. */
static float response_time(const Experiment *self, const Percept *last, int response) {
  if (response == NO_WORD) return NAN;
  if (response == self->lone_word) return (float)self->lone_since + 1;
  for (int i = 0; i < last->active_count; i++)
    if (!word_begins_with(self->network->vocabulary, last->active[i].word, response)) return NAN;
  return (float)last->position + 2;
}

static void record_trial(const Experiment *self, const Percept *last) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  const size_t target = last->sequence * self->role_count + TARGET;
  const char *spelling = self->named[target];
  const int response = response_to(vocabulary, last);
  const bool correct = response != NO_WORD && response == self->named_words[target];
  const char *answer = response == NO_WORD ? "" : vocabulary->words[response];
  g_autofree char *heard = sequence_text(&self->sequences, last->sequence);
  const char *item = self->items[last->sequence];
  if (!item[0]) item = spelling[0] ? spelling : heard;
  bundle_add_int(self->record, "trial_number", last->sequence + 1);
  bundle_add_text(self->record, "trial_item", item);
  bundle_add_text(self->record, "trial_response", correct ? spelling : answer);
  bundle_add_float(self->record, "trial_correct", spelling[0] ? (float)correct : NAN);
  bundle_add_float(self->record, "trial_rt", response_time(self, last, response));
}

static Status note_percept(const Percept *percept, void *context) {
  Experiment *self = context;
  const Range sounds = sequence_at(&self->sequences, percept->sequence);
  const int *words = self->named_words + percept->sequence * self->role_count;
  float *scores = self->scores + (sounds.first + percept->position) * self->role_count;
  for (size_t role = 0; role < self->role_count; role++)
    if (layer_owns(percept->layer, words[role]))
      scores[role] = (float)word_margin(percept->layer, words[role], percept->state);
  if (!self->record) return PERCEPT_OK;
  const int lone_word = percept->active_count == 1 ? percept->active[0].word : NO_WORD;
  if (percept->position == 0 || lone_word != self->lone_word) self->lone_since = percept->position;
  self->lone_word = lone_word;
  if (percept->position == sounds.count - 1) record_trial(self, percept);
  return PERCEPT_OK;
}

static void record_steps(const Experiment *self, int trial) {
  const Range sounds = sequence_at(&self->sequences, trial);
  for (int position = 0; position < sounds.count; position++)
    for (size_t role = 0; role < self->role_count; role++) {
      const size_t at = trial * self->role_count + role;
      if (!self->named[at][0]) continue;
      const float score = self->scores[(sounds.first + position) * self->role_count + role];
      bundle_add_int(self->record, "step_trial", trial + 1);
      bundle_add_int(self->record, "step_position", position + 1);
      bundle_add_text(self->record, "step_role", self->roles[role]);
      bundle_add_text(self->record, "step_candidate", self->named[at]);
      bundle_add_float(self->record, "step_score", self->named_words[at] == NO_WORD ? NAN : score);
    }
}

Status word_trials_present(const Run *run, void *tested, const Bundle *stimuli, Bundle *record) {
  CohortNetwork *network = tested;
  network_resume(network, run);
  TRY(network_set_thresholds(network));
  g_auto(Experiment) self = {.network = network,
                             .items = bundle_texts(stimuli, "items", NULL),
                             .named = bundle_texts(stimuli, "named", NULL),
                             .sequences = sequences_create(network->vocabulary->phones),
                             .record = comm_rank(run->comm) == 0 ? record : NULL};
  self.roles = bundle_texts(stimuli, "roles", &self.role_count);
  TRY(list_stimuli(&self, stimuli));
  const size_t score_count = self.sequences.sounds->len * self.role_count;
  self.scores = g_new0(float, score_count);
  const Listener listener = {.network = network,
                             .noise = test_noise(run, DRAW_TRIAL_NOISE),
                             .list_active = true,
                             .report = note_percept,
                             .context = &self};
  TRY(listener_hear(&listener, &self.sequences));
  /* Only a word's owner has scored it. */
  comm_reduce(run->comm, self.scores, score_count, MPI_FLOAT, MPI_SUM);
  for (int trial = 0; self.record && trial < sequence_count(&self.sequences); trial++)
    record_steps(&self, trial);
  return PERCEPT_OK;
}
