#include "cohort/measures/courses.h"

#include "cohort/listeners/graded.h"

typedef struct {
  Courses *courses;
  /* The probability of each sequence's last leader before its first sound, after each, and after
     the silence. Like the others, it is a sum over the ranks. */
  double *responded;
} Follower;

enum { MOMENTS_BESIDES_SOUNDS = 2 };

static double *course_of_response(const Follower *self, size_t sequence, int first_sound) {
  return self->responded + first_sound + MOMENTS_BESIDES_SOUNDS * sequence;
}

static Pronunciations named_word(const Courses *self, size_t named) {
  return variants_of_spelling(graded_variants(self->listener), self->spellings[named]);
}

static void note_role(const Courses *self, const Percept *percepts, int count, size_t role) {
  const Listener *listener = self->listener;
  const size_t roles = self->role_count, named = percepts->sequence * roles + role;
  const int word = self->named[named];
  const Pronunciations all = listener->has_beliefs ? named_word(self, named) : (Pronunciations){0};
  for (const Percept *percept = percepts; percept < percepts + count; percept++) {
    const size_t at = percept->sound * roles + role;
    if (percept->belief) self->probabilities[at] = graded_probability(listener, percept, all);
    if (word == NO_WORD) self->scores[at] = self->probabilities[at] = NAN;
    if (layer_owns(listener->network->layer, word))
      self->scores[at] = listener->score(listener, percept, word);
  }
}

/* Of homophones, the response is taken to be the word that was spoken. */
static void note_response(const Follower *self, const Percept *percepts, int count, int response) {
  const Listener *listener = self->courses->listener;
  const size_t sequence = percepts->sequence;
  Pronunciations word = named_word(self->courses, sequence * self->courses->role_count);
  if (!pronunciations_include(word, response))
    word = variants_of_word(graded_variants(listener), response);
  double *course = course_of_response(self, sequence, percepts->sound);
  for (int i = 0; i < word.count; i++)
    if (layer_owns(listener->network->layer, word.words[i]))
      course[0] += exp(listener->priors[word.words[i]]);
  for (int i = 0; i < count; i++)
    if (percepts[i].belief) course[i + 1] = graded_probability(listener, &percepts[i], word);
  course[count + 1] = graded_probability(listener, percepts[count - 1].ended, word);
}

static Status note_sequence(const Percept *percepts, int count, void *context) {
  const Follower *self = context;
  const Courses *courses = self->courses;
  Listener *listener = courses->listener;
  const Percept *end = percepts[count - 1].ended;
  const Response response = listener->respond(listener, percepts, count);
  courses->responses[percepts->sequence] = response;
  courses->tops[percepts->sequence] = end->belief ? end->belief->top.word : NO_WORD;
  if (end->belief && end->belief->leader.word != NO_WORD)
    note_response(self, percepts, count, end->belief->leader.word);
  for (int role = 0; role < courses->role_count && !courses->ends_only; role++)
    note_role(courses, percepts, count, role);
  const Range own = listener->network->layer->words;
  for (int word = own.first; courses->finals && word < own.first + own.count; word++) {
    const float score = (float)listener->score(listener, end, word);
    g_array_append_val(courses->finals, score);
  }
  return PERCEPT_OK;
}

/* Goes back from the silence to the last moment at which the response was under the criterion. */
static double recognition_time(const double *course, int sounds, double criterion) {
  int under = sounds + 1;
  while (under >= 0 && course[under] >= criterion) under--;
  if (under < 0) return 0;
  if (under > sounds) return NO_TIME;
  return under + (criterion - course[under]) / (course[under + 1] - course[under]);
}

static double surprisal(const double *course, int sounds) {
  double bits = -log2(at_most_certain(course[sounds + 1]));
  for (int i = 0; i < sounds; i++) bits -= log2(at_most_certain(course[i + 1]));
  return isfinite(bits) ? bits : NAN;
}

Status courses_follow(Courses *self, const Sequences *sequences) {
  const CohortNetwork *network = self->listener->network;
  const bool graded = self->listener->has_beliefs;
  const size_t count = sequence_count(sequences),
               followed = (size_t)sequences->sounds->len * self->role_count,
               moments = sequences->sounds->len + MOMENTS_BESIDES_SOUNDS * count;
  self->responses = g_new0(Response, count);
  self->tops = g_new0(int, count);
  self->scores = g_new0(double, followed + 1);
  self->probabilities = g_new0(double, followed + 1);
  g_autofree double *responded = g_new0(double, moments + 1);
  Follower follower = {self, responded};
  const Listening listening = {.noise = self->noise,
                               .silence = SILENCE_AT_END,
                               .judged = self->ends_only ? JUDGE_ENDS : JUDGE_ALL,
                               .listed = graded ? LIST_NONE : LIST_ACTIVE,
                               .report = note_sequence,
                               .context = &follower};
  TRY(listener_hear(self->listener, sequences, listening));
  /* Only a pronunciation's owner has scored it. */
  comm_reduce(network->run->comm, self->scores, followed, MPI_DOUBLE, MPI_SUM);
  comm_reduce(network->run->comm, self->probabilities, followed, MPI_DOUBLE, MPI_SUM);
  comm_reduce(network->run->comm, responded, moments, MPI_DOUBLE, MPI_SUM);
  for (size_t at = 0; at < followed; at++)
    self->probabilities[at] = at_most_certain(self->probabilities[at]);
  for (size_t s = 0; s < count; s++) {
    const Range sounds = sequence_at(sequences, (int)s);
    const double *course = course_of_response(&follower, s, sounds.first);
    Response *response = &self->responses[s];
    if (graded) response->surprisal = surprisal(course, sounds.count);
    if (graded && response->word != NO_WORD)
      response->time =
          recognition_time(course, sounds.count, network->options.test.response_criterion);
    if (response->time == NO_TIME) response->time = NAN;
  }
  return PERCEPT_OK;
}

void courses_clear(Courses *self) {
  g_free(self->responses);
  g_free(self->tops);
  g_free(self->scores);
  g_free(self->probabilities);
}
