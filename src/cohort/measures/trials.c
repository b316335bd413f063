#include "cohort/measures/trials.h"

#include "cohort/input/confusions.h"
#include "cohort/measures/activations.h"
#include "cohort/measures/audience.h"
#include "cohort/measures/courses.h"
#include "cohort/measures/final_scores.h"
#include "cohort/measures/judgements.h"
#include "cohort/measures/portraits.h"
#include "cohort/measures/recorded_trials.h"

enum { TARGET = 0 };

/* The user's trials as one network meets them. */
typedef struct {
  CohortNetwork *network;
  const Bundle *stimuli;
  bool recorded;
  size_t role_count;
  const char **roles, **items, **named, **forms; /* this and the next two: as in trials.h */
  const char **files;                            /* of recorded trials, as they were written */
  const int *form_starts;
  const double *confusions;
  bool flat_prior;
  int *named_words; /* beside `named`; NO_WORD if there is none, or it was not learnt */
  Sequences spoken;
  Sequences heard; /* after any substitutions */
  Bundle *record;  /* NULL but on the first rank */
} Experiment;

static void experiment_clear(Experiment *self) {
  g_free(self->roles);
  g_free(self->items);
  g_free(self->files);
  g_free(self->named);
  g_free(self->forms);
  g_free(self->named_words);
  sequences_clear(&self->heard);
  sequences_clear(&self->spoken);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Experiment, experiment_clear)

/* How many of a sequence's first `count` sounds have the word's phone, alone or in a blend. */
static int count_matches(const Vocabulary *vocabulary, int word, const Sequences *sequences,
                         int index, int count) {
  const int first = sequence_at(sequences, index).first;
  int matches = 0;
  for (int i = 0; i < MIN(count, word_length(vocabulary, word)); i++)
    matches += sound_has_phone(sound_at(sequences, first + i), word_phones(vocabulary, word)[i]);
  return matches;
}

/* Of a named word's pronunciations that were learnt, the one that differs from the trial's sounds
   at the fewest positions if it has any yet, and else the first. */
static int choose_word(const Experiment *self, size_t named, int trial) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  int chosen = NO_WORD, fewest = INT_MAX;
  for (int form = self->form_starts[named]; form < self->form_starts[named + 1]; form++) {
    const int word = network_find_pronunciation(self->network, self->forms[form]);
    if (word < 0) continue;
    if (trial == sequence_count(&self->spoken)) return word;
    const int length = sequence_at(&self->spoken, trial).count;
    const int differences = MAX(length, word_length(vocabulary, word)) -
                            count_matches(vocabulary, word, &self->spoken, trial, length);
    if (differences >= fewest) continue;
    chosen = word;
    fewest = differences;
  }
  return chosen;
}

/* Recordings are among the spoken sequences already. */
static Status list_stimuli(Experiment *self) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  size_t trials = 0;
  g_autofree const char **phones = bundle_texts(self->stimuli, "phones", &trials);
  self->named_words = g_new0(int, trials * self->role_count);
  for (size_t trial = 0; trial < trials; trial++) {
    const bool has_phones = phones[trial][0];
    if (has_phones) TRY(sequences_read(&self->spoken, phones[trial]));
    for (size_t role = 0; role < self->role_count; role++) {
      const size_t at = trial * self->role_count + role;
      const int word = choose_word(self, at, (int)trial);
      self->named_words[at] = word;
      if (role != TARGET || has_phones || self->recorded) continue;
      TRY(sequences_read(&self->spoken, word == NO_WORD ? self->forms[self->form_starts[at]]
                                                        : vocabulary->pronunciations[word]));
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

static bool has_flat_prior(const CohortNetwork *network) {
  for (int word = 1; network->log_priors && word < network->vocabulary->word_count; word++)
    if (network->log_priors[word] != network->log_priors[0]) return false;
  return true;
}

/* Of a named word, with all its pronunciations; NaN if it has none. Without frequencies it is that
   of one, so that their number does not pass for a frequency. */
static double log_prior(const Experiment *self, size_t named) {
  const double *log_priors = self->network->log_priors;
  double share = 0;
  for (int form = self->form_starts[named]; form < self->form_starts[named + 1]; form++) {
    const int word = network_find_pronunciation(self->network, self->forms[form]);
    if (word < 0 || !log_priors) continue;
    if (self->flat_prior) return log_priors[word];
    share += exp(log_priors[word]);
  }
  return share > 0 ? log(share) : NAN;
}

/* The columns of `trials` that no listener has a part in. */
static void record_stimulus(const Experiment *self, int trial) {
  const size_t target = trial * self->role_count + TARGET;
  g_autofree char *spoken = sequence_text(&self->spoken, trial);
  g_autofree char *heard = sequence_text(&self->heard, trial);
  const char *item = self->items[trial];
  if (!item[0]) item = self->named[target];
  if (!item[0]) item = self->recorded ? self->files[trial] : spoken;
  bundle_add_int(self->record, "trial_number", trial + 1);
  bundle_add_text(self->record, "trial_item", item);
  bundle_add_text(self->record, "trial_heard", heard);
  bundle_add_int(self->record, "trial_length", sequence_at(&self->heard, trial).count);
  bundle_add_float(self->record, "trial_log_prior", (float)log_prior(self, target));
  if (!self->recorded) return;
  const double end =
      stretches_time(&self->heard, trial, sequence_at(&self->heard, trial).count + 1);
  bundle_add_float(self->record, "trial_end_ms", (float)end);
  bundle_add_text(self->record, "trial_spoken",
                  self->named[target][0] ? self->forms[self->form_starts[target]] : "");
}

/* The outputs that the model and the ideal listener each have. */
typedef struct {
  const char *response, *correct, *rt, *entropy, *evidence, *probability, *final_score,
      *final_probability, *accuracy, *share_without_rt, *ambiguity, *surprisal, *rt_ms,
      *heard_talkers, *unheard_talkers;
} Columns;
static const Columns OF_MODEL = {"trial_response",
                                 "trial_correct",
                                 "trial_rt",
                                 "trial_entropy",
                                 "trial_word_evidence",
                                 "step_probability",
                                 "score_final",
                                 "score_probability",
                                 "trials_accuracy",
                                 "trials_share_without_rt",
                                 "trial_entropy_without_prior",
                                 "trial_summed_surprisal",
                                 "trial_rt_ms",
                                 "heard_talkers_accuracy",
                                 "unheard_talkers_accuracy"};
static const Columns OF_IDEAL = {"trial_ideal_response",
                                 "trial_ideal_correct",
                                 "trial_ideal_rt",
                                 "trial_ideal_entropy",
                                 "trial_ideal_word_evidence",
                                 "step_ideal_probability",
                                 "score_ideal",
                                 "score_ideal_probability",
                                 "ideal_trials_accuracy",
                                 "ideal_trials_share_without_rt",
                                 "trial_ideal_entropy_without_prior",
                                 "trial_ideal_summed_surprisal",
                                 "trial_ideal_rt_ms",
                                 "ideal_heard_talkers_accuracy",
                                 "ideal_unheard_talkers_accuracy"};

static void record_response(const Experiment *self, const Columns *columns, int trial, int word) {
  const Vocabulary *vocabulary = self->network->vocabulary;
  const size_t target = trial * self->role_count + TARGET;
  const char *spelling = self->named[target];
  bool correct = false;
  for (int form = self->form_starts[target]; form < self->form_starts[target + 1]; form++)
    correct |= word != NO_WORD && g_str_equal(self->forms[form], vocabulary->pronunciations[word]);
  const char *answer = word == NO_WORD ? "" : vocabulary->words[word];
  bundle_add_text(self->record, columns->response, correct ? spelling : answer);
  const bool counts = spelling[0] && trial_is_a_test(self->stimuli, trial);
  bundle_add_float(self->record, columns->correct, counts ? (float)correct : NAN);
}

static void record_steps(const Experiment *self, const Columns *columns, const Courses *courses,
                         int trial) {
  const Range sounds = sequence_at(&self->heard, trial);
  for (int heard = 1; heard <= sounds.count; heard++)
    for (size_t role = 0; role < self->role_count; role++) {
      const size_t named = trial * self->role_count + role,
                   at = (sounds.first + heard - 1) * self->role_count + role;
      if (!self->named[named][0]) continue;
      if (courses->listener->has_beliefs)
        bundle_add_double(self->record, columns->probability, courses->probabilities[at]);
      if (columns != &OF_MODEL) continue;
      const int word = self->named_words[named];
      const bool in_cohort = word != NO_WORD && count_matches(self->network->vocabulary, word,
                                                              &self->heard, trial, heard) == heard;
      bundle_add_int(self->record, "step_trial", trial + 1);
      bundle_add_int(self->record, "step_position", heard);
      bundle_add_text(self->record, "step_role", self->roles[role]);
      bundle_add_text(self->record, "step_candidate", self->named[named]);
      bundle_add_float(self->record, "step_score", (float)courses->scores[at]);
      bundle_add_float(self->record, "step_in_cohort", word == NO_WORD ? NAN : (float)in_cohort);
      if (!self->recorded) continue;
      bundle_add_float(self->record, "step_time",
                       (float)stretches_time(&self->heard, trial, heard));
      bundle_add_text(self->record, "step_phone",
                      self->heard.labels->pdata[sounds.first + heard - 1]);
    }
}

static void record_shares(const Columns *columns, Bundle *record) {
  const float *correct = bundle_get(record, columns->correct, NULL);
  const float *times = bundle_get(record, columns->rt, NULL);
  double with_word = 0, named = 0, untimed = 0;
  for (size_t trial = 0; trial < bundle_count(record, columns->correct, sizeof(float)); trial++) {
    if (isnan(correct[trial])) continue;
    with_word++;
    named += correct[trial];
    untimed += isnan(times[trial]) != 0;
  }
  if (!with_word) return;
  bundle_add_double(record, columns->accuracy, named / with_word);
  bundle_add_double(record, columns->share_without_rt, untimed / with_word);
}

static Status present_to(const Experiment *self, Listener *listener, const Columns *columns) {
  g_autoptr(GArray) finals =
      self->network->options.test.store_scores ? g_array_new(FALSE, FALSE, sizeof(float)) : NULL;
  g_auto(Courses) courses = {.listener = listener,
                             .noise = test_noise(self->network, DRAW_TRIAL_NOISE),
                             .role_count = (int)self->role_count,
                             .spellings = self->named,
                             .named = self->named_words,
                             .finals = finals};
  TRY(courses_follow(&courses, &self->heard));
  if (finals)
    final_scores_record(listener, finals, columns->final_score, columns->final_probability,
                        self->record);
  if (!self->record) return PERCEPT_OK;
  for (int trial = 0; trial < sequence_count(&self->heard); trial++) {
    const Response *response = &courses.responses[trial];
    record_response(self, columns, trial, response->word);
    bundle_add_float(self->record, columns->rt, (float)response->time);
    if (self->recorded)
      bundle_add_float(self->record, columns->rt_ms,
                       (float)stretches_time(&self->heard, trial, response->time));
    record_steps(self, columns, &courses, trial);
    if (!listener->has_beliefs) continue;
    bundle_add_float(self->record, columns->entropy, (float)response->entropy);
    bundle_add_float(self->record, columns->ambiguity, (float)response->ambiguity);
    bundle_add_float(self->record, columns->surprisal, (float)response->surprisal);
    bundle_add_float(self->record, columns->evidence, (float)response->evidence);
  }
  record_shares(columns, self->record);
  recorded_trials_score(self->stimuli, columns->correct, true, columns->heard_talkers,
                        self->record);
  recorded_trials_score(self->stimuli, columns->correct, false, columns->unheard_talkers,
                        self->record);
  return PERCEPT_OK;
}

Status word_trials_present(CohortNetwork *network, const Bundle *stimuli, Bundle *record) {
  g_auto(Experiment) self = {.network = network,
                             .items = bundle_texts(stimuli, "items", NULL),
                             .files = bundle_texts(stimuli, "files", NULL),
                             .stimuli = stimuli,
                             .recorded = playlist_count(stimuli) > 0,
                             .named = bundle_texts(stimuli, "named", NULL),
                             .forms = bundle_texts(stimuli, "forms", NULL),
                             .form_starts = bundle_get(stimuli, "form_starts", NULL),
                             .confusions = bundle_get(stimuli, "confusions", NULL),
                             .flat_prior = has_flat_prior(network),
                             .spoken = sequences_create(network->vocabulary->phones),
                             .heard = sequences_create(network->vocabulary->phones),
                             .record = comm_rank(network->run->comm) == 0 ? record : NULL};
  self.roles = bundle_texts(stimuli, "roles", &self.role_count);
  TRY(playlist_hear(stimuli, network->wiring, &network->stages, &self.spoken));
  TRY(list_stimuli(&self));
  substitute_phones(&self);
  for (int trial = 0; self.record && trial < sequence_count(&self.heard); trial++)
    record_stimulus(&self, trial);
  if (self.record && self.recorded) recorded_trials_describe(stimuli, record);
  if (self.record && network->options.test.store_scores)
    final_scores_label(network, sequence_count(&self.heard), record);
  g_autoptr(Audience) audience = NULL;
  TRY(audience_gather(network, self.confusions, self.recorded, &audience));
  const InputNoise noise = test_noise(network, DRAW_TRIAL_NOISE);
  if (network->run->activations) TRY(activations_give(audience->model, &self.heard, noise));
  TRY(present_to(&self, audience->model, &OF_MODEL));
  if (!audience->model->has_beliefs) return PERCEPT_OK;
  TRY(portraits_record(audience->model, stimuli, &self.heard, noise, self.record));
  const Judge field_judge = {audience->model, network->channel, "trial_phone_response",
                             "trial_phone_probability"};
  TRY(judgements_record(field_judge, stimuli, &self.heard, self.record));
  if (!audience->ideal) return PERCEPT_OK;
  TRY(present_to(&self, audience->ideal, &OF_IDEAL));
  const Judge ideal_judge = {audience->ideal, audience->channel, "trial_ideal_phone_response",
                             "trial_ideal_phone_probability"};
  return judgements_record(ideal_judge, stimuli, &self.heard, self.record);
}
