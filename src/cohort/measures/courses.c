#include "cohort/measures/courses.h"

#include "cohort/listeners/graded.h"

static Status note_sequence(const Percept *percepts, int count, void *context) {
  const Courses *self = context;
  const Listener *listener = self->listener;
  const size_t sequence = percepts->sequence, roles = self->role_count;
  self->responses[sequence] = listener->respond(listener, percepts, count);
  self->times[sequence] = self->responses[sequence].time;
  for (const Percept *percept = percepts; percept < percepts + count; percept++)
    for (size_t role = 0; role < roles; role++) {
      const int word = self->named[sequence * roles + role];
      const size_t at = percept->sound * roles + role;
      if (word == NO_WORD) self->scores[at] = self->probabilities[at] = NAN;
      if (!layer_owns(listener->network->layer, word)) continue;
      self->scores[at] = listener->score(listener, percept, word);
      if (percept->belief) self->probabilities[at] = graded_probability(listener, percept, word);
    }
  const Range own = listener->network->layer->words;
  for (int word = own.first; self->finals && word < own.first + own.count; word++) {
    const float score = (float)listener->score(listener, &percepts[count - 1], word);
    g_array_append_val(self->finals, score);
  }
  return PERCEPT_OK;
}

Status courses_follow(Courses *self, const Sequences *sequences) {
  const CohortNetwork *network = self->listener->network;
  const size_t count = sequence_count(sequences),
               followed = (size_t)sequences->sounds->len * self->role_count;
  self->responses = g_new0(Response, count);
  self->times = g_new0(double, count);
  self->scores = g_new0(double, followed + 1);
  self->probabilities = g_new0(double, followed + 1);
  const Listening listening = {
      .noise = self->listener->has_field ? test_noise(network, DRAW_TRIAL_NOISE) : (InputNoise){0},
      .listed = self->listener->has_beliefs ? LIST_NONE : LIST_ACTIVE,
      .report = note_sequence,
      .context = self};
  TRY(listener_hear(self->listener, sequences, listening));
  /* Only a word's owner has scored it. */
  comm_reduce(network->run->comm, self->scores, followed, MPI_DOUBLE, MPI_SUM);
  comm_reduce(network->run->comm, self->probabilities, followed, MPI_DOUBLE, MPI_SUM);
  comm_reduce(network->run->comm, self->times, count, MPI_DOUBLE, MPI_MAX);
  for (size_t s = 0; s < count; s++)
    if (self->times[s] == NO_TIME) self->times[s] = NAN;
  return PERCEPT_OK;
}

void courses_clear(Courses *self) {
  g_free(self->responses);
  g_free(self->times);
  g_free(self->scores);
  g_free(self->probabilities);
}
