/* Presents trials to a decoder whose words are active or not. */
#include "cohort/decoder.h"
#include "cohort/listeners/listener.h"
#include "cohort/measures/experiment.h"

typedef struct {
  const Experiment *experiment;
  float *scores; /* for each sound and role */
  /* On the first rank: the word that has been the only one active, and since which position. */
  int lone_word, lone_since;
} Observer;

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
static double response_time(const Observer *self, const Percept *last, int response) {
  if (response == NO_WORD) return NAN;
  if (response == self->lone_word) return self->lone_since + 1;
  const Vocabulary *vocabulary = self->experiment->network->vocabulary;
  for (int i = 0; i < last->active_count; i++)
    if (!word_begins_with(vocabulary, last->active[i].word, response)) return NAN;
  return last->position + 2;
}

static Status note_percept(const Percept *percept, void *context) {
  Observer *self = context;
  const Experiment *experiment = self->experiment;
  const Range sounds = sequence_at(&experiment->heard, percept->sequence);
  const int *words = experiment->named_words + percept->sequence * experiment->role_count;
  float *scores = self->scores + (sounds.first + percept->position) * experiment->role_count;
  for (size_t role = 0; role < experiment->role_count; role++)
    if (layer_owns(percept->layer, words[role]))
      scores[role] = (float)word_margin(percept->layer, words[role], percept->state);
  if (!experiment->record) return PERCEPT_OK;
  const int lone_word = percept->active_count == 1 ? percept->active[0].word : NO_WORD;
  if (percept->position == 0 || lone_word != self->lone_word) self->lone_since = percept->position;
  self->lone_word = lone_word;
  if (percept->position < sounds.count - 1) return PERCEPT_OK;
  const int response = response_to(experiment->network->vocabulary, percept);
  record_trial(experiment, percept->sequence, response, response_time(self, percept, response));
  return PERCEPT_OK;
}

Status present_to_exact(const Experiment *experiment) {
  const Run *run = experiment->network->run;
  const size_t roles = experiment->role_count, score_count = experiment->heard.sounds->len * roles;
  TRY(network_set_thresholds(experiment->network));
  g_autofree float *scores = g_new0(float, score_count);
  const Listener listener = {.network = experiment->network,
                             .noise = test_noise(run, DRAW_TRIAL_NOISE),
                             .listed = LIST_ACTIVE,
                             .report = note_percept,
                             .context = &(Observer){.experiment = experiment, .scores = scores}};
  TRY(listener_hear(&listener, &experiment->heard));
  /* Only a word's owner has scored it. */
  comm_reduce(run->comm, scores, score_count, MPI_FLOAT, MPI_SUM);
  for (int trial = 0; experiment->record && trial < sequence_count(&experiment->heard); trial++) {
    const Range sounds = sequence_at(&experiment->heard, trial);
    for (int position = 0; position < sounds.count; position++)
      for (size_t role = 0; role < roles; role++)
        record_step(experiment, trial, position, (int)role,
                    scores[(sounds.first + position) * roles + role]);
  }
  return PERCEPT_OK;
}
