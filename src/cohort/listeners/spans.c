/* The field at a span's end is compared with the state that the word leaves when it is heard right,
   for the reason that likeness.h gives:

       fit = -WORD_COST - MISFIT_COST x phones in the span x (shortfall + distance)

   The shortfall is the share of its clean score that the word lacks. The distance is the squared
   one between the two states, over its mean for two words. Neither depends on the field's scale. */
#include "cohort/listeners/spans.h"

#include "base/memory.h"
#include "cohort/listeners/likeness.h"

/* These parsed clean and misheard sentences best. */
static const double WORD_COST = 4, MISFIT_COST = 12;
/* A span is hopeless if it has this many phones or more, and no word scores over that share of the
   mean clean score. A field is given up after some in a row. */
static const double HOPELESS_SHARE = 0.5;
enum { SHORTEST_HOPELESS = 4, MOST_HOPELESS = 2 };
/* How much longer than the longest word a span may be. */
enum { MOST_ADDED = 3 };
enum { SAMPLED_WORDS = 128 };

/* A field that is still listening. */
typedef struct {
  int first, end; /* its first sound, and the end of that utterance */
  int misses;     /* hopeless spans in a row */
} Start;

typedef struct {
  Listener *listener;
  GPtrArray *clean_ends; /* of this rank's words; NULL until one is needed */
  double spacing;        /* as from distance_between_words */
  double hopeless_score;
  GArray *starts;     /* in the order in which they are being heard */
  GArray *candidates; /* of this rank's words */
} Spans;

static void spans_clear(Spans *self) {
  g_ptr_array_unref(self->clean_ends);
  g_array_unref(self->starts);
  g_array_unref(self->candidates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spans, spans_clear)

static const float *clean_end(Spans *self, int word) {
  const CohortNetwork *network = self->listener->network;
  float **end = (float **)&self->clean_ends->pdata[word - network->layer->words.first];
  if (!*end) {
    *end = aligned_new(float, network->field->stride);
    word_end(network, word, (InputNoise){0}, *end);
  }
  return *end;
}

/* Collective. Over a sample of the lexicon. */
static double mean_clean_score(Spans *self) {
  const CohortNetwork *network = self->listener->network;
  const int words = network->vocabulary->word_count, count = MIN(SAMPLED_WORDS, words);
  double scores[SAMPLED_WORDS] = {0}, sum = 0;
  for (int i = 0; i < count; i++) {
    const int word = i * (words / count);
    if (layer_owns(network->layer, word))
      scores[i] = word_margin(network->layer, word, clean_end(self, word));
  }
  comm_reduce(network->run->comm, scores, count, MPI_DOUBLE, MPI_SUM);
  for (int i = 0; i < count; i++) sum += scores[i];
  return sum / count;
}

/* On the word's owner alone. */
static double misfit(Spans *self, const Percept *end, int word) {
  const CohortNetwork *network = self->listener->network;
  const float *heard = states_row(end->rows->states, end->row), *clean = clean_end(self, word);
  const double clean_score = word_margin(network->layer, word, clean);
  const double shortfall =
      clean_score > 0 ? 1 - word_margin(network->layer, word, heard) / clean_score : 0;
  const double distance = squared_distance(heard, clean, network->field->units);
  return MAX(0, shortfall) + (self->spacing > 0 ? distance / (self->spacing * self->spacing) : 0);
}

/* Its candidates are the likeliest words with the prior and without. */
static Status note_span(const Percept *percepts, int count, void *context) {
  Spans *self = context;
  const Percept *end = percepts[count - 1].ended;
  Start *start = &g_array_index(self->starts, Start, end->sequence);
  const bool hopeless = count >= SHORTEST_HOPELESS && end->belief->highest <= self->hopeless_score;
  start->misses = hopeless ? start->misses + 1 : 0;
  const int words[] = {end->belief->leader.word, end->belief->top.word};
  for (int i = 0; i <= (words[1] != words[0]); i++) {
    if (!layer_owns(self->listener->network->layer, words[i])) continue;
    const double fit = -WORD_COST - MISFIT_COST * count * misfit(self, end, words[i]);
    const Candidate candidate = {start->first, count, words[i],
                                 self->listener->priors[words[i]] + fit};
    g_array_append_val(self->candidates, candidate);
  }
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
  g_auto(Spans) self = {.listener = listener,
                        .clean_ends = g_ptr_array_new_with_free_func(g_free),
                        .starts = g_array_new(FALSE, FALSE, sizeof(Start)),
                        .candidates = g_array_new(FALSE, FALSE, sizeof(Candidate))};
  g_ptr_array_set_size(self.clean_ends, network->layer->words.count);
  self.spacing = distance_between_words(network);
  self.hopeless_score = HOPELESS_SHARE * mean_clean_score(&self);
  Listening listening = {noise, .silence = SILENCE_AT_END, .judged = JUDGE_ENDS,
                         .report = note_span, .context = &self};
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
  g_autoptr(GArray) all = comm_gather(network->run->comm, self.candidates);
  if (all) g_array_append_vals(candidates, all->data, all->len);
  return PERCEPT_OK;
}
