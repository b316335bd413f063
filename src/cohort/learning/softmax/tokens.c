#include "cohort/learning/softmax/tokens.h"

#include "base/memory.h"
#include "cohort/input/confusions.h"
#include "cohort/input/mishearing.h"

enum { SET_TOKENS = 1536, TOKENS_AT_ONCE = 8 };
enum { USUAL_TOKENS = 128, FEWEST_IN_ALL = 20000 };

int tokens_of_each_word(double given, double words) {

  return (int)(isnan(given) ? fmax(USUAL_TOKENS, ceil(FEWEST_IN_ALL / words)) : given);
}

TokenStream token_stream_create(const CohortNetwork *network) {
  const Vocabulary *vocabulary = network->vocabulary;
  const int tokens = tokens_of_each_word(network->options.learning.tokens, vocabulary->word_count);
  const int at_once = MIN(tokens, TOKENS_AT_ONCE);
  return (TokenStream){.vocabulary = vocabulary,
                       .field = network->field,
                       .key = network->run->key,
                       .noise = network->options.learning.noise,
                       .totals = mishearing_totals(network->mishearing, vocabulary->phone_count),
                       .tokens_at_once = at_once,
                       .words_at_once = MIN(vocabulary->word_count, SET_TOKENS / at_once),
                       .visits = (int64_t)divide_up(tokens, at_once) * vocabulary->word_count,
                       .round = -1};
}

void token_stream_clear(TokenStream *self) {
  g_free(self->totals);
  g_free(self->order);
}

int token_stream_sets(const TokenStream *self) {
  return (int)((self->visits + self->words_at_once - 1) / self->words_at_once);
}

static int word_at(TokenStream *self, int64_t visit) {
  const int words = self->vocabulary->word_count;
  if (visit / words != self->round) {
    self->round = visit / words;
    Random random = random_stream(self->key, DRAW_TOKEN_ORDER, self->round);
    g_free(self->order);
    self->order = random_permutation(&random, words);
  }
  return self->order[visit % words];
}

/* What is known while a set's tokens are drawn. */
typedef struct {
  TokenSet *set;
  GHashTable *state_of; /* parent and phone -> state + 1; NULL if noise makes every state its own */
  GArray *latest_label; /* for each state */
} Builder;

static int pass_through(Builder *self, int parent, int phone, int word) {
  TokenSet *set = self->set;
  void *key = GSIZE_TO_POINTER((size_t)(parent + 1) * MOST_PHONES + phone);
  int state = self->state_of ? GPOINTER_TO_INT(g_hash_table_lookup(self->state_of, key)) - 1 : -1;
  if (state < 0) {
    state = steps_add(set->steps, parent, (Sound){.phone = phone});
    if (self->state_of) g_hash_table_insert(self->state_of, key, GINT_TO_POINTER(state + 1));
    g_array_append_vals(self->latest_label, &(int){-1}, 1);
  }
  int *latest = &g_array_index(self->latest_label, int, state);
  if (*latest < 0 || g_array_index(set->labels, Label, *latest).word != word) {
    *latest = (int)set->labels->len;
    g_array_append_vals(set->labels, &(Label){.state = state, .word = word}, 1);
  }
  g_array_index(set->labels, Label, *latest).tokens++;
  return state;
}

TokenSet token_set_draw(TokenStream *stream, int64_t number) {
  const Vocabulary *vocabulary = stream->vocabulary;
  TokenSet self = {.number = number,
                   .words = g_array_new(FALSE, FALSE, sizeof(int)),
                   .steps = steps_create(),
                   .labels = g_array_new(FALSE, FALSE, sizeof(Label))};
  const int64_t first = number * stream->words_at_once;
  const int64_t end = first + stream->words_at_once;
  int longest = 0;
  for (int64_t visit = first; visit < (first < stream->visits ? MIN(end, stream->visits) : end);
       visit++) {
    const int word = word_at(stream, visit);
    g_array_append_val(self.words, word);
    longest = MAX(longest, word_length(vocabulary, word));
  }
  g_autoptr(GHashTable) state_of = stream->noise > 0 ? NULL : g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) latest_label = g_array_new(FALSE, FALSE, sizeof(int));
  Builder builder = {.set = &self, .state_of = state_of, .latest_label = latest_label};
  const int tokens = (int)self.words->len * stream->tokens_at_once;
  g_autofree int *states = g_new0(int, tokens);
  Random random = random_stream(stream->key, DRAW_TOKENS, number);
  for (int position = 0; position < longest; position++)
    for (int token = 0; token < tokens; token++) {
      const int word = g_array_index(self.words, int, token / stream->tokens_at_once);
      if (position >= word_length(vocabulary, word)) continue;
      const int heard = confusions_hear(stream->totals, vocabulary->phone_count,
                                        word_phones(vocabulary, word)[position], &random);
      states[token] = pass_through(&builder, position ? states[token] : AT_REST, heard, word);
    }
  return self;
}

void token_set_clear(TokenSet *self) {
  g_clear_pointer(&self->words, g_array_unref);
  g_clear_pointer(&self->steps, g_array_unref);
  g_clear_pointer(&self->labels, g_array_unref);
}

/* The states from `first` on whose parents come before it. */
static Range next_position(const Steps *steps, int first) {
  int end = first;
  while (end < steps_count(steps) && steps_at(steps, end)->parent < first) end++;
  return (Range){first, end - first};
}

Status token_set_settle(const TokenSet *self, const TokenStream *stream, StateSink sink,
                        void *context, int *unsettled) {
  const Field *field = stream->field;
  const size_t stride = field->stride, room = self->words->len * stride * stream->tokens_at_once;
  g_autofree float *buffers = aligned_new(float, 2 * room);
  float *earlier = buffers, *rows = buffers + room;
  Noise noise = noise_from(random_stream(stream->key, DRAW_TOKEN_NOISE, self->number));
  Range before = {0, 0};
  for (Range now = next_position(self->steps, 0); before.count || now.count;
       now = next_position(self->steps, now.first + now.count)) {
    petsc_event_begin(EVENT_SETTLE);
    for (int i = 0; i < now.count; i++) {
      const Step *step = steps_at(self->steps, now.first + i);
      field_present(field, step->sound,
                    step->parent == AT_REST ? NULL
                                            : earlier + (step->parent - before.first) * stride,
                    rows + i * stride);
      if (stream->noise > 0)
        kernels.add_gaussian(rows + i * stride, field->units, (float)stream->noise, &noise);
    }
    *unsettled += field_settle(field, rows, now.count);
    petsc_event_end(EVENT_SETTLE, 0);
    if (before.count) TRY(sink(before, earlier, context));
    float *emptied = earlier;
    earlier = rows;
    rows = emptied;
    before = now;
  }
  return PERCEPT_OK;
}
