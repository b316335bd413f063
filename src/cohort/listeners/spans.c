/* The field after a span and a silence is compared with the state that the word leaves when it is
   heard right, for the reason that likeness.h gives:

       fit = -costs.word - costs.misfit x phones in the span x distance between their profiles */
#include "cohort/listeners/spans.h"

#include "cohort/listeners/profiles.h"

typedef struct {
  double word, misfit;
} Costs;
/* These parsed clean and misheard sentences best, and recorded ones. */
static const Costs SYMBOL_COSTS = {4, 16}, RECORDING_COSTS = {12, 26};
/* A span is hopeless if it has this many phones or more, and no word scores over that share of the
   mean clean score. A field is given up after some in a row. */
static const double HOPELESS_SHARE = 0.6;
enum { SHORTEST_HOPELESS = 4, MOST_HOPELESS = 2 };
/* How much longer than the longest word a span may be. */
enum { MOST_ADDED = 3 };

/* A field that is still listening. */
typedef struct {
  int first, end; /* its first sound, and the end of that utterance */
  int misses;     /* hopeless spans in a row */
} Start;

typedef struct {
  const double *priors;
  Profiles profiles;
  GArray *starts;     /* in the order in which they are being heard */
  GArray *candidates; /* borrowed; NULL but on the first rank */
} Spans;

static void spans_clear(Spans *self) {
  profiles_clear(&self->profiles);
  g_array_unref(self->starts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spans, spans_clear)

/* A faint sound counts as part of a phone. */
static double phones_in(Heard heard, int count) {
  double phones = 0;
  for (int i = 0; i < count; i++) phones += 1 - sound_faintness(heard.sounds[i]);
  return MAX(phones, 1);
}

/* The strongest of the words that are active or likeliest after the span's last sound. */
static Candidate choose_word(Spans *self, const Percept *last, Range sounds) {
  float profile[PROFILE_WORDS];
  profile_of_state(&self->profiles, states_row(last->rows->states, last->ended->row), profile);
  const Heard heard = last->rows->heard[last->row];
  const Costs costs = sound_placement(heard.sounds[0]) ? RECORDING_COSTS : SYMBOL_COSTS;
  const double phones = phones_in(heard, sounds.count);
  Candidate best = {sounds.first, sounds.count, NO_WORD, -INFINITY};
  for (int i = 0; i <= last->active_count; i++) {
    const int word = i < last->active_count ? last->active[i].word : last->belief->leader.word;
    if (word == NO_WORD) continue;
    const double distance = profile_distance(&self->profiles, profile, word);
    const double strength = self->priors[word] - costs.word - costs.misfit * phones * distance;
    if (strength <= best.strength) continue;
    best.word = word;
    best.strength = strength;
  }
  return best;
}

static Status note_span(const Percept *percepts, int count, void *context) {
  Spans *self = context;
  const Percept *last = &percepts[count - 1];
  Start *start = &g_array_index(self->starts, Start, last->sequence);
  const bool hopeless = count >= SHORTEST_HOPELESS &&
                        last->belief->highest <= HOPELESS_SHARE * self->profiles.mean_clean_score;
  start->misses = hopeless ? start->misses + 1 : 0;
  if (!self->candidates) return PERCEPT_OK;
  const Candidate candidate = choose_word(self, last, (Range){start->first, count});
  g_array_append_val(self->candidates, candidate);
  return PERCEPT_OK;
}

/* The spans of one length, of the fields that still listen. Those that start alike are put
   together, so that they share states. */
static Sequences list_spans(Spans *self, const Sequences *utterances, int length) {
  g_auto(Sequences) unsorted = sequences_create(utterances->phones);
  g_autofree Start *listening = g_new(Start, self->starts->len + 1);
  for (guint i = 0; i < self->starts->len; i++) {
    const Start start = g_array_index(self->starts, Start, i);
    if (start.misses >= MOST_HOPELESS || start.first + length > start.end) continue;
    listening[sequence_count(&unsorted)] = start;
    sequences_add_part(&unsorted, utterances, (Range){start.first, length});
  }
  g_autofree int *places = g_new(int, sequence_count(&unsorted) + 1);
  const Sequences spans = sequences_sorted(&unsorted, places);
  g_array_set_size(self->starts, sequence_count(&spans));
  for (int i = 0; i < sequence_count(&spans); i++)
    g_array_index(self->starts, Start, places[i]) = listening[i];
  return spans;
}

static void start_fields(Spans *self, const Sequences *utterances, Range some) {
  g_array_set_size(self->starts, 0);
  for (int u = some.first; u < some.first + some.count; u++) {
    const Range sounds = sequence_at(utterances, u);
    const int end = sounds.first + sounds.count;
    for (int first = sounds.first; first < end; first++)
      g_array_append_vals(self->starts, &(Start){first, end}, 1);
  }
}

Status spans_hear(Listener *listener, InputNoise noise, const Sequences *utterances,
                  GArray *candidates) {
  const CohortNetwork *network = listener->network;
  const int longest = vocabulary_longest(network->vocabulary) + MOST_ADDED;
  g_auto(Spans) self = {.priors = listener->priors,
                        .profiles = profiles_create(network),
                        .starts = g_array_new(FALSE, FALSE, sizeof(Start)),
                        .candidates = comm_rank(network->run->comm) == 0 ? candidates : NULL};
  Listening listening = {noise,
                         .silence = SILENCE_AT_END,
                         .judged = JUDGE_LAST_SOUNDS,
                         .listed = LIST_ACTIVE,
                         .report = note_span,
                         .context = &self};
  for (int done = 0; done < sequence_count(utterances);) {
    const Range some = sequences_next(utterances, done, SOUNDS_PARSED_AT_ONCE, &(Range){0});
    start_fields(&self, utterances, some);
    for (int length = 1; length <= longest; length++) {
      g_auto(Sequences) spans = list_spans(&self, utterances, length);
      if (!sequence_count(&spans)) break;
      TRY(listener_hear(listener, &spans, listening));
      listening.noise.first_index += (uint64_t)ROWS_PER_SOUND * spans.sounds->len;
    }
    done += some.count;
  }
  return PERCEPT_OK;
}
