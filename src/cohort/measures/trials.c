/* Presents the user's trials, each from rest, and gives the rows of `trials` and `steps`. */
#include "cohort/measures/trials.h"

#include "cohort/input/confusions.h"
#include "cohort/measures/experiment.h"

static void experiment_clear(Experiment *self) {
  g_free(self->roles);
  g_free(self->items);
  g_free(self->named);
  g_free(self->forms);
  g_free(self->named_words);
  sequences_clear(&self->heard);
  sequences_clear(&self->spoken);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Experiment, experiment_clear)

/* The positions at which a word differs from a trial's sounds, or at which one of them has ended.
 */
static int count_differences(const Experiment *self, int trial, int word) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  const Range sounds = sequence_at(&self->spoken, trial);
  int differences = MAX(sounds.count, word_length(vocabulary, word));
  for (int i = 0; i < MIN(sounds.count, word_length(vocabulary, word)); i++)
    differences -= sound_has_phone(sound_at(&self->spoken, sounds.first + i),
                                   vocabulary->sounds[vocabulary->starts[word] + i]);
  return differences;
}

/* Of a word's pronunciations that were learnt, the nearest to the trial's sounds if it has any yet,
   and else the first. */
static int choose_word(const Experiment *self, const TextIndex *word_of, char **forms, int trial) {
  const bool has_sounds = trial < sequence_count(&self->spoken);
  int chosen = NO_WORD, fewest = INT_MAX;
  for (char **form = forms; *form; form++) {
    const int word = text_index_find(word_of, *form);
    if (word < 0) continue;
    const int differences = has_sounds ? count_differences(self, trial, word) : 0;
    if (differences >= fewest) continue;
    chosen = word;
    fewest = differences;
  }
  return chosen;
}

static Status list_stimuli(Experiment *self, const Bundle *stimuli) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  size_t trials = 0;
  g_autofree const char **phones = bundle_texts(stimuli, "phones", &trials);
  g_autoptr(TextIndex) word_of = vocabulary_by_pronunciation(vocabulary);
  self->named_words = g_new0(int, trials * self->role_count);
  for (size_t trial = 0; trial < trials; trial++) {
    const bool has_phones = phones[trial][0];
    if (has_phones) TRY(sequences_read(&self->spoken, phones[trial]));
    for (size_t role = 0; role < self->role_count; role++) {
      const size_t at = trial * self->role_count + role;
      g_auto(GStrv) forms = g_strsplit(self->forms[at], "\n", -1);
      const int word = choose_word(self, word_of, forms, (int)trial);
      self->named_words[at] = word;
      if (role != TARGET || has_phones) continue;
      TRY(sequences_read(&self->spoken,
                         word == NO_WORD ? forms[0] : vocabulary->pronunciations[word]));
    }
  }
  return PERCEPT_OK;
}

/* A blend is heard as it is written. */
static void substitute_phones(Experiment *self) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  for (int trial = 0; trial < sequence_count(&self->spoken); trial++) {
    const Range sounds = sequence_at(&self->spoken, trial);
    Random random = random_stream(self->network->run->test_key, DRAW_TRIAL_SUBSTITUTIONS, trial);
    sequences_add_part(&self->heard, &self->spoken, sounds);
    for (int at = sounds.first; at < sounds.first + sounds.count; at++) {
      const Sound sound = sound_at(&self->spoken, at);
      if (!sound.mixture)
        sequences_replace(
            &self->heard, at,
            confusions_hear(self->confusions, vocabulary->phone_count, sound.phone, &random));
    }
  }
}

void record_response(const Experiment *self, int trial, int response, const char *word_output,
                     const char *correct_output) {
  const size_t target = trial * self->role_count + TARGET;
  const char *spelling = self->named[target];
  g_auto(GStrv) forms = g_strsplit(self->forms[target], "\n", -1);
  const bool correct =
      response != NO_WORD && g_strv_contains((const char *const *)forms,
                                             self->network->vocabulary->pronunciations[response]);
  const char *answer = response == NO_WORD ? "" : self->network->vocabulary->words[response];
  bundle_add_text(self->record, word_output, correct ? spelling : answer);
  bundle_add_float(self->record, correct_output, spelling[0] ? (float)correct : NAN);
}

void record_trial(const Experiment *self, int trial, int response, double time) {
  const size_t target = trial * self->role_count + TARGET;
  const int word = self->named_words[target];
  const double *log_priors = self->network->log_priors;
  g_autofree char *spoken = sequence_text(&self->spoken, trial);
  g_autofree char *heard = sequence_text(&self->heard, trial);
  const char *item = self->items[trial];
  if (!item[0]) item = self->named[target][0] ? self->named[target] : spoken;
  bundle_add_int(self->record, "trial_number", trial + 1);
  bundle_add_text(self->record, "trial_item", item);
  bundle_add_text(self->record, "trial_heard", heard);
  bundle_add_int(self->record, "trial_length", sequence_at(&self->heard, trial).count);
  bundle_add_float(self->record, "trial_log_prior",
                   word != NO_WORD && log_priors ? (float)log_priors[word] : NAN);
  record_response(self, trial, response, "trial_response", "trial_correct");
  bundle_add_float(self->record, "trial_rt", (float)time);
}

/* Whether the word begins with the first sounds of the trial, or with some phone of each blend. */
static bool is_in_cohort(const Experiment *self, int trial, int position, int word) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  if (position >= word_length(vocabulary, word)) return false;
  for (int i = 0; i <= position; i++) {
    const Sound sound = sound_at(&self->heard, sequence_at(&self->heard, trial).first + i);
    if (!sound_has_phone(sound, vocabulary->sounds[vocabulary->starts[word] + i])) return false;
  }
  return true;
}

bool record_step(const Experiment *self, int trial, int position, int role, double score) {
  const size_t at = trial * self->role_count + role;
  const int word = self->named_words[at];
  if (!self->named[at][0]) return false;
  bundle_add_int(self->record, "step_trial", trial + 1);
  bundle_add_int(self->record, "step_position", position + 1);
  bundle_add_text(self->record, "step_role", self->roles[role]);
  bundle_add_text(self->record, "step_candidate", self->named[at]);
  bundle_add_float(self->record, "step_score", word == NO_WORD ? NAN : (float)score);
  bundle_add_float(self->record, "step_in_cohort",
                   word == NO_WORD ? NAN : (float)is_in_cohort(self, trial, position, word));
  return true;
}

Status word_trials_present(const Run *run, void *tested, const Bundle *stimuli, Bundle *record) {
  CohortNetwork *network = tested;
  network_resume(network, run);
  g_auto(Experiment) self = {.network = network,
                             .items = bundle_texts(stimuli, "items", NULL),
                             .named = bundle_texts(stimuli, "named", NULL),
                             .forms = bundle_texts(stimuli, "forms", NULL),
                             .spoken = sequences_create(network->vocabulary->phones),
                             .heard = sequences_create(network->vocabulary->phones),
                             .confusions = bundle_get(stimuli, "confusions", NULL),
                             .record = comm_rank(run->comm) == 0 ? record : NULL};
  self.roles = bundle_texts(stimuli, "roles", &self.role_count);
  TRY(list_stimuli(&self, stimuli));
  substitute_phones(&self);
  return network_is_graded(network) ? present_to_graded(&self) : present_to_exact(&self);
}
