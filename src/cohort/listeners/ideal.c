/* The ideal listener, which knows the channel and forgets nothing. A word's score is the log of the
   chance that its token begins with what was heard or, after the silence, that it is just that.
   alignments.h has the equations. */
#include "cohort/listeners/forward.h"
#include "cohort/listeners/graded.h"

/* It expects at least this share of phones to be dropped, and to be added. Otherwise a stimulus
   would rule out all words of other lengths, and perhaps all words. */
static const double LEAST_RATE = 0.001;

typedef struct {
  Graded graded;
  const Vocabulary *vocabulary;
  Channel *channel; /* NULL for recordings */
  Forward *forward;
} Ideal;

static Status multiply(Graded *graded, const Heard *heard, const float *states G_GNUC_UNUSED,
                       int count, float *scores) {
  return forward_score(((Ideal *)graded)->forward, heard, count, scores);
}

static double score_word(const Ideal *self, Heard heard, int word) {
  return alignments_score(self->channel, word_phones(self->vocabulary, word),
                          word_length(self->vocabulary, word), heard);
}

static double score(const Listener *listener, const Percept *percept, int word) {
  return score_word((const Ideal *)listener, percept->rows->heard[percept->row], word);
}

static double clean_score(const Ideal *self, int word) {
  const int length = word_length(self->vocabulary, word);
  Sound sounds[LONGEST_WORD];
  for (int i = 0; i < length; i++)
    sounds[i] = (Sound){.phone = word_phones(self->vocabulary, word)[i]};
  return score_word(self, (Heard){sounds, length, .ended = true}, word);
}

/* Junk is likelier if each sound, and the silence, were drawn evenly from all. A recording is never
   junk, and its likelihoods are already relative to each frame's best. */
static WordFit fit(Graded *graded, const Percept *end, Choice choice) {
  const Ideal *self = (const Ideal *)graded;
  const Heard heard = end->rows->heard[end->row];
  const double score = score_word(self, heard, choice.word);
  if (!self->channel) return (WordFit){score, false};
  const double at_random = -(heard.count + 1) * log(self->channel->phones + 1);
  return (WordFit){score - clean_score(self, choice.word), score <= at_random};
}

static void clear(Listener *listener) {
  Ideal *self = (Ideal *)listener;
  graded_clear(&self->graded);
  forward_destroy(self->forward);
  channel_destroy(self->channel);
}

static Channel *expected_channel(const Channel *given) {
  Channel *channel = channel_in_test(given, NULL);
  channel->deletion = MAX(channel->deletion, LEAST_RATE);
  channel->insertion = MAX(channel->insertion, LEAST_RATE);
  return channel;
}

Status ideal_listener_create(CohortNetwork *network, const Channel *given, Listener **created) {
  MPI_Comm comm = network->run->comm;
  TRY(comm_agree(comm, stages_start_petsc(comm)));
  Channel *channel = given ? expected_channel(given) : NULL;
  Ideal *self = g_new(Ideal, 1);
  *self = (Ideal){.graded = {.listener = {.hears_silence = true,
                                          .judge = graded_judge,
                                          .score = score,
                                          .clear = clear},
                             .multiply = multiply,
                             .fit = fit},
                  .vocabulary = network->vocabulary,
                  .channel = channel};
  graded_begin(&self->graded, network);
  *created = &self->graded.listener;
  return comm_agree(
      comm, forward_create(channel, network->vocabulary, network->layer->words, &self->forward));
}
