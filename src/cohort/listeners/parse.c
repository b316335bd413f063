#include "cohort/listeners/parse.h"

enum { SOUNDS_AT_ONCE = 50000 };
/* How much less likely than the rarest word it is that a phone belongs to none, as a log. */
static const double UNKNOWN_PHONE = -10;

typedef struct {
  int first, count; /* its sounds */
  int word;
  double strength;
} Candidate;

typedef struct {
  const Vocabulary *vocabulary;
  const double *priors;
  GArray *candidates;
  int *first_of; /* for each field being heard: its first sound in the utterances */
} Lattice;

static Lattice lattice_create(const Listener *listener) {
  return (Lattice){listener->network->vocabulary, listener->priors,
                   g_array_new(FALSE, FALSE, sizeof(Candidate))};
}

static void lattice_clear(Lattice *self) {

  g_array_unref(self->candidates);
  g_free(self->first_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lattice, lattice_clear)

/* `fit` is the log of how likely the sounds are, relative to the word heard right. */
static void lattice_add(Lattice *self, int first, int count, int word, double fit) {
  const Candidate candidate = {
      .first = first, .count = count, .word = word, .strength = self->priors[word] + fit};
  g_array_append_val(self->candidates, candidate);
}

static int by_place(const void *one, const void *other) {
  const Candidate *a = one, *b = other;
  if (a->first != b->first) return a->first - b->first;
  return a->count != b->count ? a->count - b->count : a->word - b->word;
}

/* The best chain that ends before each sound. Its strength counts from the utterance's start. */
static void extend_chains(Candidate *best, Candidate link, double before) {
  link.strength += before;
  if (link.strength > best[link.first + link.count].strength) best[link.first + link.count] = link;
}

/* The Viterbi algorithm. */
static void choose_words(Lattice *self, const Sequences *utterances, int *parse) {
  const int sounds = (int)utterances->sounds->len;
  double unknown = 0;
  for (int word = 0; word < self->vocabulary->word_count; word++)
    unknown = MIN(unknown, self->priors[word] + UNKNOWN_PHONE);
  g_array_sort(self->candidates, by_place);
  g_autofree Candidate *best = g_new0(Candidate, sounds + 1);
  for (int at = 0; at <= sounds; at++) best[at].strength = -INFINITY;
  guint next = 0;
  for (int u = 0; u < sequence_count(utterances); u++) {
    const Range range = sequence_at(utterances, u);
    const int end = range.first + range.count;
    for (int at = range.first; at < end; at++) {
      const double before = at == range.first ? 0 : best[at].strength;
      parse[at] = WORD_GOES_ON;
      extend_chains(best,
                    (Candidate){.first = at, .count = 1, .word = UNKNOWN_WORD, .strength = unknown},
                    before);
      for (; next < self->candidates->len &&
             g_array_index(self->candidates, Candidate, next).first == at;
           next++)
        extend_chains(best, g_array_index(self->candidates, Candidate, next), before);
    }
    for (int at = end; at > range.first; at = best[at].first) {
      const int first = best[at].first;
      const bool goes_on =
          best[at].word == UNKNOWN_WORD && first > range.first && best[first].word == UNKNOWN_WORD;
      parse[first] = goes_on ? WORD_GOES_ON : best[at].word;
    }
  }
}

static Status note_whole_words(const Percept *percepts, int count, void *context) {
  Lattice *self = context;
  for (int heard = 1; heard <= count; heard++) {
    const Percept *end = percepts[heard - 1].ended;
    for (int i = 0; i < end->active_count; i++)
      lattice_add(self, self->first_of[end->sequence], heard, end->active[i].word,
                  end->active[i].score);
  }
  return PERCEPT_OK;
}

/* Fields are heard in the order of their sounds, so that those that start alike share states. */
static Sequences list_fields(Lattice *self, const Sequences *utterances, Range some, Range sounds) {
  const int longest = vocabulary_longest(self->vocabulary);
  g_auto(Sequences) unsorted = sequences_create(utterances->phones);
  for (int u = some.first; u < some.first + some.count; u++) {
    const Range range = sequence_at(utterances, u);
    for (int i = 0; i < range.count; i++)
      sequences_add_part(&unsorted, utterances,
                         (Range){range.first + i, MIN(longest, range.count - i)});
  }
  g_autofree int *places = g_new(int, sounds.count);
  const Sequences fields = sequences_sorted(&unsorted, places);
  self->first_of = g_renew(int, self->first_of, sounds.count);
  for (int i = 0; i < sounds.count; i++) self->first_of[places[i]] = sounds.first + i;
  return fields;
}

Status parse_by_listener(Listener *listener, InputNoise noise, const Sequences *utterances,
                         int **parse) {
  MPI_Comm comm = listener->network->run->comm;
  g_auto(Lattice) lattice = lattice_create(listener);
  for (int done = 0; done < sequence_count(utterances);) {
    Range sounds;
    const Range some = sequences_next(utterances, done, SOUNDS_AT_ONCE, &sounds);
    g_auto(Sequences) fields = list_fields(&lattice, utterances, some, sounds);
    noise.first_index = (uint64_t)sounds.first * 2 * LONGEST_WORD;
    const Listening listening = {noise,
                                 .silence = SILENCE_AFTER_EACH,
                                 .judged = JUDGE_ENDS,
                                 .listed = LIST_WHOLE,
                                 .report = note_whole_words,
                                 .context = &lattice};
    TRY(listener_hear(listener, &fields, listening));
    done += some.count;
  }
  *parse = g_new0(int, utterances->sounds->len);
  if (comm_rank(comm) == 0) choose_words(&lattice, utterances, *parse);
  MPI_Bcast(*parse, (int)utterances->sounds->len, MPI_INT, 0, comm);
  return PERCEPT_OK;
}

int *parse_by_tree(const Listener *listener, const Sequences *utterances) {
  const Vocabulary *vocabulary = listener->network->vocabulary;
  const PrefixTree *tree = listener->network->tree;
  g_auto(Lattice) lattice = lattice_create(listener);
  g_autofree int *word_at = g_new0(int, prefix_count(tree));
  for (int prefix = 0; prefix < prefix_count(tree); prefix++) word_at[prefix] = NO_WORD;
  for (int word = 0; word < vocabulary->word_count; word++)
    word_at[tree->of_sound[vocabulary->starts[word + 1] - 1]] = word;
  for (int u = 0; u < sequence_count(utterances); u++) {
    const Range range = sequence_at(utterances, u);
    const int end = range.first + range.count;
    for (int first = range.first; first < end; first++)
      for (int at = first, prefix = AT_REST; at < end; at++) {
        prefix = prefix_child(tree, prefix, sound_at(utterances, at).phone);
        if (prefix < 0) break;
        if (word_at[prefix] != NO_WORD)
          lattice_add(&lattice, first, at + 1 - first, word_at[prefix], 0);
      }
  }
  int *parse = g_new0(int, utterances->sounds->len);
  choose_words(&lattice, utterances, parse);
  return parse;
}
