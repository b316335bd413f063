#include "cohort/listeners/courses.h"

#include "cohort/listeners/ideal.h"
#include "cohort/listeners/listener.h"

enum { IDEAL_SOUNDS_AT_ONCE = 256 };

static size_t score_count(const Courses *self) {
  return (size_t)self->sequences->sounds->len * (self->role_count + 1);
}

Courses courses_create(const Sequences *sequences, const double *priors, const int *named,
                       int role_count) {
  Courses self = {.sequences = sequences,
                  .priors = priors,
                  .role_count = role_count,
                  .named = named,
                  .beliefs = g_new0(Belief, sequences->sounds->len)};
  self.scores = g_new0(double, score_count(&self));
  return self;
}

void courses_clear(Courses *self) {
  g_free(self->beliefs);
  g_free(self->scores);
}

static double *scores_at(const Courses *self, int sequence, int position) {
  const size_t sound = sequence_at(self->sequences, sequence).first + position;
  return self->scores + sound * (self->role_count + 1);
}

static Belief *belief_at(const Courses *self, int sequence, int position) {
  return &self->beliefs[sequence_at(self->sequences, sequence).first + position];
}

/* The role after the last is the response's. */
static int word_in_role(const Courses *self, int sequence, int role, const Belief *last) {
  return role < self->role_count ? self->named[(size_t)sequence * self->role_count + role]
                                 : last->whole.leader;
}

static Status note_percept(const Percept *percept, void *context) {
  Courses *self = context;
  *belief_at(self, percept->sequence, percept->position) = *percept->belief;
  double *scores = scores_at(self, percept->sequence, percept->position);
  for (int role = 0; role <= self->role_count; role++) {
    const int word = word_in_role(self, percept->sequence, role, percept->last_belief);
    if (layer_owns(percept->layer, word))
      scores[role] = word_margin(percept->layer, word, percept->state);
  }
  return PERCEPT_OK;
}

Status courses_follow_model(Courses *self, CohortNetwork *network, InputNoise noise) {
  const Listener listener = {.network = network,
                             .noise = noise,
                             .priors = self->priors,
                             .report = note_percept,
                             .context = self};
  TRY(listener_hear(&listener, self->sequences));
  /* Only a word's owner has scored it. */
  comm_reduce(network->run->comm, self->scores, score_count(self), MPI_DOUBLE, MPI_SUM);
  return PERCEPT_OK;
}

static Status follow_ideally(Courses *self, Ideal *ideal, const OutputLayer *layer,
                             Range sequences) {
  const int first = sequence_at(self->sequences, sequences.first).first;
  g_autoptr(GArray) heard = g_array_new(FALSE, FALSE, sizeof(Heard));
  for (int s = sequences.first; s < sequences.first + sequences.count; s++) {
    const Range sounds = sequence_at(self->sequences, s);
    const Sound *start = &g_array_index(self->sequences->sounds, Sound, sounds.first);
    for (int count = 1; count <= sounds.count; count++)
      g_array_append_vals(heard, &(Heard){start, count}, 1);
  }
  TRY(ideal_believe(ideal, (const Heard *)heard->data, (int)heard->len, self->beliefs + first));
  for (int s = sequences.first; s < sequences.first + sequences.count; s++) {
    const Range sounds = sequence_at(self->sequences, s);
    for (int role = 0; role <= self->role_count; role++) {
      const int word = word_in_role(self, s, role, belief_at(self, s, sounds.count - 1));
      for (int position = 0; layer_owns(layer, word) && position < sounds.count; position++)
        scores_at(self, s, position)[role] =
            ideal_scores(ideal, sounds.first + position - first)[word - layer->words.first];
    }
  }
  return PERCEPT_OK;
}

Status courses_follow_ideal(Courses *self, const CohortNetwork *network, const double *chances) {
  g_autoptr(Ideal) ideal = NULL;
  TRY(ideal_create(network, chances, ANY_LENGTH, self->priors, &ideal));
  for (int done = 0; done < sequence_count(self->sequences);) {
    const Range some = sequences_next(self->sequences, done, IDEAL_SOUNDS_AT_ONCE, &(Range){0});
    TRY(follow_ideally(self, ideal, network->layer, some));
    TRY(run_agree(network->run, PERCEPT_OK, -1));
    done += some.count;
  }
  comm_reduce(network->run->comm, self->scores, score_count(self), MPI_DOUBLE, MPI_SUM);
  return PERCEPT_OK;
}

static int followed_word(const Courses *self, int sequence, int role) {
  const int last = sequence_at(self->sequences, sequence).count - 1;
  return word_in_role(self, sequence, role, belief_at(self, sequence, last));
}

double courses_score(const Courses *self, int sequence, int position, int role) {
  return followed_word(self, sequence, role) == NO_WORD ? NAN
                                                        : scores_at(self, sequence, position)[role];
}

double courses_probability(const Courses *self, int sequence, int position, int role) {
  const int word = followed_word(self, sequence, role);
  if (word == NO_WORD) return NAN;
  const double strength = scores_at(self, sequence, position)[role] + self->priors[word];
  const double probability =
      contest_probability(&belief_at(self, sequence, position)->all, strength);
  return probability > 1 ? 1 : probability; /* the total was summed in single precision */
}

/* Goes back from the silence to the last moment at which the response was under the criterion. */
static double recognition_time(const Courses *self, int sequence, const Contest *whole,
                               double criterion) {
  double after = 1 / whole->total;
  if (after < criterion) return NAN;
  for (int heard = sequence_at(self->sequences, sequence).count; heard >= 0; heard--) {
    const double before = heard ? courses_probability(self, sequence, heard - 1, self->role_count)
                                : exp(self->priors[whole->leader]);
    if (before < criterion) return heard + (criterion - before) / (after - before);
    after = before;
  }
  return 0;
}

Response courses_response(const Courses *self, int sequence, double criterion) {
  const Belief *last = belief_at(self, sequence, sequence_at(self->sequences, sequence).count - 1);
  const bool any = last->whole.leader != NO_WORD;
  return (Response){.word = last->whole.leader,
                    .time = any ? recognition_time(self, sequence, &last->whole, criterion) : NAN,
                    .entropy = contest_entropy(&last->all),
                    .top_score = any ? last->whole.top_score : NAN};
}
