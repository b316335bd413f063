/* Each rank scores its own pronunciations on a batch of steps. The ranks then exchange them, so
   that each has all the scores of some steps, and forms those beliefs in the lexicon's order. */
#include "cohort/listeners/graded.h"

#include "base/memory.h"

/* How far active words may score under the best: log 20. */
static const double ACTIVE_RANGE = 2.995732273553991;

typedef struct {
  Graded *graded;
  Rows *rows;
  int count;
  int row[SCORED_AT_ONCE];
  Heard heard[SCORED_AT_ONCE];
  float *states;
  float *own_words; /* scores, by step */
  float *own_steps; /* scores, by the rank that sent them and then by step */
  float *one_step;
} Batch;

static void batch_clear(Batch *self) {
  g_free(self->states);
  g_free(self->own_words);
  g_free(self->own_steps);
  g_free(self->one_step);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

static void exchange_scores(const Batch *self) {
  const CohortNetwork *network = self->graded->listener.network;
  MPI_Comm comm = network->run->comm;
  const int size = comm_size(comm), own_words = network->layer->words.count,
            own_steps = comm_share(comm, self->count).count;
  g_autofree int *sent = g_new(int, size), *sent_from = g_new(int, size);
  g_autofree int *received = g_new(int, size), *received_at = g_new(int, size);
  for (int rank = 0; rank < size; rank++) {
    const Range steps = range_part(self->count, rank, size),
                words = range_part(network->vocabulary->word_count, rank, size);
    sent[rank] = steps.count * own_words;
    sent_from[rank] = steps.first * own_words;
    received[rank] = own_steps * words.count;
    received_at[rank] = own_steps * words.first;
  }
  MPI_Alltoallv(self->own_words, sent, sent_from, MPI_FLOAT, self->own_steps, received, received_at,
                MPI_FLOAT, comm);
}

/* Of one of this rank's steps, counted from its first. */
static Scores all_scores(const Batch *self, size_t step) {
  const Listener *listener = &self->graded->listener;
  MPI_Comm comm = listener->network->run->comm;
  const int count = listener->network->vocabulary->word_count;
  const size_t own_steps = comm_share(comm, self->count).count;
  for (int rank = 0; rank < comm_size(comm); rank++) {
    const Range words = range_part(count, rank, comm_size(comm));
    memcpy(self->one_step + words.first,
           self->own_steps + own_steps * words.first + step * words.count,
           words.count * sizeof(float));
  }
  return (Scores){&self->graded->variants, count, self->one_step, listener->priors};
}

static bool is_active(double score, const Belief *belief) {
  return score >= belief->highest - ACTIVE_RANGE;
}

static bool stands_for_its_word(const Scores *scores, int word) {
  const int *next = scores->variants->next;
  for (int other = next[word]; other != word; other = next[other]) {
    const float lead = scores->scores[other] - scores->scores[word];
    if (lead > 0 || (lead == 0 && other < word)) return false;
  }
  return true;
}

static void list_active(Rows *rows, int row, const Belief *belief, const Scores *scores) {
  for (int word = 0; word < scores->count; word++) {
    if (!is_active(scores->scores[word], belief) || !stands_for_its_word(scores, word)) continue;
    const Activation active = {row, word, scores->scores[word],
                               belief_in_word(belief, scores, word)};
    g_array_append_val(rows->activations, active);
  }
}

/* Among this rank's pronunciations. */
static bool any_newly_active(const Batch *self, size_t step) {
  const Listener *listener = &self->graded->listener;
  const Rows *rows = self->rows;
  const Range own = listener->network->layer->words;
  const Percept before = {.rows = rows, .row = rows->steps[self->row[step]].parent};
  for (int i = 0; before.row != AT_REST && i < own.count; i++)
    if (is_active(self->own_words[step * own.count + i], &rows->beliefs[self->row[step]]) &&
        !is_active(listener->score(listener, &before, own.first + i), &rows->beliefs[before.row]))
      return true;
  return false;
}

static Status judge_batch(Batch *self) {
  CohortNetwork *network = self->graded->listener.network;
  MPI_Comm comm = network->run->comm;
  Rows *rows = self->rows;
  TRY(comm_agree(comm, self->graded->multiply(self->graded, self->heard, self->states, self->count,
                                              self->own_words)));
  exchange_scores(self);
  Belief beliefs[SCORED_AT_ONCE] = {0};
  const Range own = comm_share(comm, self->count);
  for (int step = own.first; step < own.first + own.count; step++) {
    const Scores scores = all_scores(self, step - own.first);
    beliefs[step] = belief_form(&scores);
    if (rows->listening->listed == LIST_ACTIVE)
      list_active(rows, self->row[step], &beliefs[step], &scores);
  }
  comm_reduce(comm, beliefs, self->count * sizeof(Belief), MPI_BYTE, MPI_BOR);
  for (int step = 0; step < self->count; step++) {
    rows->beliefs[self->row[step]] = beliefs[step];
    rows->transitions[self->row[step]] = (Transition){
        .any_active = true, .any_new = rows->listening->segment && any_newly_active(self, step)};
  }
  self->count = 0;
  return stages_agree(&network->stages, stages_poll(&network->stages, -1));
}

Status graded_judge(Listener *listener, Rows *rows, Range range) {
  const CohortNetwork *network = listener->network;
  const size_t stride = rows->states ? network->field->stride : 0,
               words = network->vocabulary->word_count, most = MIN(SCORED_AT_ONCE, range.count);
  const size_t own_steps = divide_up((int)most, comm_size(network->run->comm));
  g_auto(Batch) batch = {.graded = (Graded *)listener,
                         .rows = rows,
                         .states = aligned_new(float, most *stride),
                         .own_words = g_new(float, most * network->layer->words.count + 1),
                         .own_steps = g_new(float, own_steps *words),
                         .one_step = g_new(float, words)};
  for (int row = range.first; row < range.first + range.count; row++) {
    if (!rows->wanted[row]) continue;
    if (rows->states) states_read(rows->states, row, batch.states + batch.count * stride);
    batch.row[batch.count] = row;
    batch.heard[batch.count] = rows->heard[row];
    if (++batch.count == SCORED_AT_ONCE) TRY(judge_batch(&batch));
  }
  return batch.count ? judge_batch(&batch) : PERCEPT_OK;
}

double graded_probability(const Listener *listener, const Percept *percept, Pronunciations word) {
  double sum = 0;
  for (const int *own = word.words; own < word.words + word.count; own++)
    if (layer_owns(listener->network->layer, *own))
      sum += belief_probability(percept->belief,
                                listener->score(listener, percept, *own) + listener->priors[*own]);
  return sum;
}

static Response respond(Listener *listener, const Percept *percepts, int count) {
  Graded *self = (Graded *)listener;
  const Percept *end = percepts[count - 1].ended;
  const Choice top = end->belief->top, leader = end->belief->leader;
  const WordFit best = top.word == NO_WORD ? (WordFit){NAN, true} : self->fit(self, end, top);
  const WordFit fit = leader.word == top.word ? best : self->fit(self, end, leader);
  const Belief *last = percepts[count - 1].belief;
  return (Response){.word = fit.is_junk ? NO_WORD : leader.word,
                    .time = NO_TIME,
                    .evidence = best.evidence,
                    .entropy = last ? last->entropy : NAN,
                    .ambiguity = last ? last->ambiguity : NAN};
}

void graded_begin(Graded *self, CohortNetwork *network) {
  self->listener.network = network;
  self->listener.priors = network_priors(network);
  self->listener.has_beliefs = true;
  self->listener.respond = respond;
  self->variants = variants_create(network->vocabulary);
}

void graded_clear(Graded *self) { variants_clear(&self->variants); }
