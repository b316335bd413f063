#include "cohort/listeners/parse.h"

#include "cohort/listeners/spans.h"

/* How much less likely than the rarest word it is that a phone belongs to none, as a log. Words fit
   a recording less well, and so it must be less likely there. */
static const double UNKNOWN_PHONE = -10, UNKNOWN_STRETCH = -20;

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

/* A word whose phones are just those from `first` on. */
static void lattice_add(Lattice *self, int first, int word) {
  const Candidate candidate = {first, word_length(self->vocabulary, word), word,
                               self->priors[word]};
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

/* A sound that belongs to no word. One that is mostly faint is not worth reporting. */
static Candidate stray_sound(const Sequences *utterances, int at, double unknown) {
  const float faintness = sound_faintness(sound_at(utterances, at));
  return (Candidate){.first = at,
                     .count = 1,
                     .word = faintness > 0.5F ? WORD_GOES_ON : UNKNOWN_WORD,
                     .strength = (1 - faintness) * unknown};
}

/* Unknown sounds with no word between them make one unknown word. */
static void join_unknown(int *parse, int count) {
  int latest = WORD_GOES_ON;
  for (int at = 0; at < count; at++) {
    if (parse[at] == UNKNOWN_WORD && latest == UNKNOWN_WORD) parse[at] = WORD_GOES_ON;
    if (parse[at] != WORD_GOES_ON) latest = parse[at];
  }
}

/* Faint sounds before an utterance's first word join that word. */
static void start_with_a_word(int *parse, int count) {
  int first = 0;
  while (first < count && parse[first] == WORD_GOES_ON) first++;
  parse[0] = first < count ? parse[first] : UNKNOWN_WORD;
  if (first > 0 && first < count) parse[first] = WORD_GOES_ON;
}

/* The Viterbi algorithm. */
static void choose_words(Lattice *self, const Sequences *utterances, int *parse) {
  const int sounds = (int)utterances->sounds->len;
  const double cost = sequences_are_recorded(utterances) ? UNKNOWN_STRETCH : UNKNOWN_PHONE;
  double unknown = 0;
  for (int word = 0; word < self->vocabulary->word_count; word++)
    unknown = MIN(unknown, self->priors[word] + cost);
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
      extend_chains(best, stray_sound(utterances, at, unknown), before);
      for (; next < self->candidates->len &&
             g_array_index(self->candidates, Candidate, next).first == at;
           next++)
        extend_chains(best, g_array_index(self->candidates, Candidate, next), before);
    }
    for (int at = end; at > range.first; at = best[at].first) parse[best[at].first] = best[at].word;
    join_unknown(parse + range.first, range.count);
    if (range.count) start_with_a_word(parse + range.first, range.count);
  }
}

static Status note_whole_words(const Percept *percepts, int count, void *context) {
  Lattice *self = context;
  for (const Percept *percept = percepts; percept < percepts + count; percept++)
    for (int i = 0; i < percept->active_count; i++)
      lattice_add(self, self->first_of[percept->sequence], percept->active[i].word);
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

/* An exact decoder's candidates are its active words that are as long as what a field has heard. */
static Status hear_whole_words(Lattice *self, Listener *listener, InputNoise noise,
                               const Sequences *utterances) {
  for (int done = 0; done < sequence_count(utterances);) {
    Range sounds;
    const Range some = sequences_next(utterances, done, SOUNDS_PARSED_AT_ONCE, &sounds);
    g_auto(Sequences) fields = list_fields(self, utterances, some, sounds);
    noise.first_index = (uint64_t)sounds.first * 2 * LONGEST_WORD;
    const Listening listening = {noise, .listed = LIST_WHOLE, .report = note_whole_words,
                                 .context = self};
    TRY(listener_hear(listener, &fields, listening));
    done += some.count;
  }
  return PERCEPT_OK;
}

Status parse_by_listener(Listener *listener, InputNoise noise, const Sequences *utterances,
                         int **parse) {
  MPI_Comm comm = listener->network->run->comm;
  g_auto(Lattice) lattice = lattice_create(listener);
  TRY(listener->has_beliefs ? spans_hear(listener, noise, utterances, lattice.candidates)
                            : hear_whole_words(&lattice, listener, noise, utterances));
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
        if (word_at[prefix] != NO_WORD) lattice_add(&lattice, first, word_at[prefix]);
      }
  }
  int *parse = g_new0(int, utterances->sounds->len);
  choose_words(&lattice, utterances, parse);
  return parse;
}
