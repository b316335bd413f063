#include "cohort/listeners/graded.h"

#include "base/memory.h"

/* How far active words may score under the best: log 20. */
static const double ACTIVE_RANGE = 2.995732273553991;

static void choose_candidates(Graded *self, int length) {
  const CohortNetwork *network = self->listener.network;
  const Range own = network->layer->words;
  Candidates *candidates = &self->candidates;
  self->length = length;
  self->loaded = false;
  candidates->count = 0;
  for (int word = own.first; word < own.first + own.count; word++) {
    if (length != ANY_LENGTH && word_length(network->vocabulary, word) != length) continue;
    candidates->words[candidates->count] = word;
    candidates->lengths[candidates->count] = word_length(network->vocabulary, word);
    candidates->priors[candidates->count] = self->listener.priors[word];
    candidates->count++;
  }
}

Status graded_believe(Graded *self, int length, const Heard *heard, const float *states, int count,
                      Belief *beliefs) {
  MPI_Comm comm = self->listener.network->run->comm;
  if (length != self->length) choose_candidates(self, length);
  TRY(comm_agree(comm,
                 self->candidates.count ? self->multiply(self, heard, states, count) : PERCEPT_OK));
  self->loaded = true;
  for (int step = 0; step < count; step++)
    beliefs[step] = belief_form(&self->candidates, self->scores(self, step), heard[step].count);
  beliefs_join(comm, beliefs, count);
  return PERCEPT_OK;
}

static void note_active(const Graded *self, Rows *rows, int row, const double *scores) {
  const Percept before = {.rows = rows, .row = rows->steps[row].parent};
  Transition *transition = &rows->transitions[row];
  for (int i = 0; i < self->candidates.count; i++) {
    if (scores[i] < rows->beliefs[row].all.top_score - ACTIVE_RANGE) continue;
    const int word = self->candidates.words[i];
    if (rows->listening->segment && before.row != AT_REST && !transition->any_new)
      transition->any_new = self->listener.score(&self->listener, &before, word) <
                            rows->beliefs[before.row].all.top_score - ACTIVE_RANGE;
    if (rows->listening->listed == LIST_ACTIVE)
      g_array_append_vals(rows->activations, &(Activation){row, word, (float)scores[i]}, 1);
  }
}

Status graded_judge(Listener *listener, Rows *rows, Range range) {
  Graded *self = (Graded *)listener;
  const Listening *listening = rows->listening;
  Stages *stages = &listener->network->stages;
  const size_t stride = rows->states ? rows->states->field->stride : 0;
  /* Whole words are sought without resets, so these rows have all heard as much. */
  const int length = listening->listed == LIST_WHOLE ? rows->heard[range.first].count : ANY_LENGTH;
  g_autofree float *states = aligned_new(float, SCORED_AT_ONCE *stride);
  for (int first = range.first; first < range.first + range.count; first += SCORED_AT_ONCE) {
    const int count = MIN(SCORED_AT_ONCE, range.first + range.count - first);
    for (int i = 0; rows->states && i < count; i++)
      states_read(rows->states, first + i, states + i * stride);
    TRY(graded_believe(self, length, rows->heard + first, states, count, rows->beliefs + first));
    for (int i = 0; i < count; i++) {
      rows->transitions[first + i].any_active = 1;
      if (listening->segment || listening->listed == LIST_ACTIVE)
        note_active(self, rows, first + i, self->scores(self, i));
    }
    TRY(stages_agree(stages, stages_poll(stages, -1)));
  }
  return PERCEPT_OK;
}

double graded_probability(const Listener *listener, const Percept *percept, int word) {
  const double strength = listener->score(listener, percept, word) + listener->priors[word];
  const double probability = contest_probability(&percept->belief->all, strength);
  return probability > 1 ? 1 : probability; /* the total was summed in single precision */
}

/* Goes back from the silence, which rules out the words of other lengths, to the last moment at
   which the response was under the criterion. */
static double recognition_time(const Listener *listener, const Percept *percepts, int count) {
  const double criterion = listener->network->options.test.response_criterion;
  const Contest *whole = &percepts[count - 1].belief->whole;
  double after = 1 / whole->total, end = percepts[count - 1].time + SILENCE;
  if (after < criterion) return NO_TIME;
  for (int heard = count; heard >= 0; heard--) {
    const double start = heard ? percepts[heard - 1].time : 0;
    const double before = heard ? graded_probability(listener, &percepts[heard - 1], whole->leader)
                                : exp(listener->priors[whole->leader]);
    if (before < criterion) return start + (end - start) * (criterion - before) / (after - before);
    after = before;
    end = start;
  }
  return 0;
}

static Response respond(const Listener *listener, const Percept *percepts, int count) {
  const Belief *last = percepts[count - 1].belief;
  const int word = last->whole.leader;
  return (Response){.word = word,
                    .time = layer_owns(listener->network->layer, word)
                                ? recognition_time(listener, percepts, count)
                                : NO_TIME,
                    .entropy = contest_entropy(&last->all),
                    .top_score = word == NO_WORD ? NAN : last->whole.top_score};
}

void graded_begin(Graded *self, CohortNetwork *network) {
  const int room = network->layer->words.count + 1;
  self->listener.network = network;
  self->listener.priors = network_priors(network);
  self->listener.has_beliefs = true;
  self->listener.respond = respond;
  self->candidates = (Candidates){0, g_new(int, room), g_new(int, room), g_new(double, room)};
  choose_candidates(self, ANY_LENGTH);
}

void graded_clear(Graded *self) {
  g_free(self->candidates.words);
  g_free(self->candidates.lengths);
  g_free(self->candidates.priors);
}
