#include "cohort/learning/softmax/tokens.h"

#include "base/memory.h"

enum { SET_TOKENS = 1536, TOKENS_AT_ONCE = 8, EXAMPLES_AT_ONCE = 256 };
enum { USUAL_TOKENS = 128, FEWEST_IN_ALL = 20000 };
/* The share of the phones heard that are replaced by noise, so that the decoder has met that. */
static const double MASKED_SHARE = 0.01;
/* In a token, beside the phones and SILENT_PHONE. */
enum { MASKED_PHONE = -2 };

int tokens_of_each_word(double given, double words) {
  return (int)(isnan(given) ? fmax(USUAL_TOKENS, ceil(FEWEST_IN_ALL / words)) : given);
}

static Mixture *even_mixture(int phones) {
  Mixture *mixture = g_malloc(sizeof(Mixture) + phones * sizeof(PhoneShare));
  mixture->count = phones;
  for (int phone = 0; phone < phones; phone++)
    mixture->parts[phone] = (PhoneShare){phone, 1 / (float)phones};
  return mixture;
}

TokenStream token_stream_create(const CohortNetwork *network) {
  const Vocabulary *vocabulary = network->vocabulary;
  const int tokens = tokens_of_each_word(network->options.learning.tokens, vocabulary->word_count);
  const int at_once = MIN(tokens, TOKENS_AT_ONCE);
  return (TokenStream){.vocabulary = vocabulary,
                       .field = network->field,
                       .key = network->run->key,
                       .noise = network->options.learning.noise,
                       .channel = network->channel,
                       .inner_share = network->options.learning.inner_share,
                       .masked = even_mixture(vocabulary->phone_count),
                       .tokens_at_once = at_once,
                       .words_at_once = MIN(vocabulary->word_count, SET_TOKENS / at_once),
                       .visits = (int64_t)divide_up(tokens, at_once) * vocabulary->word_count,
                       .round = -1};
}

void token_stream_clear(TokenStream *self) {
  g_free(self->masked);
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
  const TokenStream *stream;
  TokenSet *set;
  Random random;
  GHashTable *step_of;  /* parent and phone -> step + 1; NULL if noise makes every step its own */
  GArray *latest_label; /* for each example */
} Builder;

static int add_step(Builder *self, int parent, int phone) {
  TokenSet *set = self->set;
  const bool learnt =
      phone == SILENT_PHONE || random_uniform(&self->random) < self->stream->inner_share;
  const int example = learnt ? set->example_count++ : NO_EXAMPLE;
  g_array_append_val(set->example_of, example);
  if (learnt) g_array_append_vals(self->latest_label, &(int){-1}, 1);
  const Sound sound =
      phone == MASKED_PHONE ? (Sound){.mixture = self->stream->masked} : (Sound){.phone = phone};
  return steps_add(set->steps, parent, sound);
}

static void add_label(Builder *self, int example, int word) {
  GArray *labels = self->set->labels;
  int *latest = &g_array_index(self->latest_label, int, example);
  if (*latest < 0 || g_array_index(labels, Label, *latest).word != word) {
    *latest = (int)labels->len;
    g_array_append_vals(labels, &(Label){.example = example, .word = word}, 1);
  }
  g_array_index(labels, Label, *latest).tokens++;
}

static int pass_through(Builder *self, int parent, int phone, int word) {
  void *key = GSIZE_TO_POINTER((size_t)(parent + 1) << 16 | (uint16_t)phone);
  int step = self->step_of ? GPOINTER_TO_INT(g_hash_table_lookup(self->step_of, key)) - 1 : -1;
  if (step < 0) {
    step = add_step(self, parent, phone);
    if (self->step_of) g_hash_table_insert(self->step_of, key, GINT_TO_POINTER(step + 1));
  }
  const int example = g_array_index(self->set->example_of, int, step);
  if (example != NO_EXAMPLE) add_label(self, example, word);
  return step;
}

/* A token that is being heard. */
typedef struct {
  int word, step;
  Range left; /* of the set's phones */
} Token;

/* Appends its phones and its silence to `phones`. */
static Token speak(Builder *self, int word, GArray *heard, GArray *phones) {
  const Vocabulary *vocabulary = self->stream->vocabulary;
  channel_transmit(self->stream->channel, word_phones(vocabulary, word),
                   word_length(vocabulary, word), &self->random, heard);
  for (guint i = 0; i < heard->len; i++)
    if (random_uniform(&self->random) < MASKED_SHARE) g_array_index(heard, int, i) = MASKED_PHONE;
  g_array_append_vals(heard, &(int){SILENT_PHONE}, 1);
  const Token token = {word, AT_REST, {(int)phones->len, (int)heard->len}};
  g_array_append_vals(phones, heard->data, heard->len);
  return token;
}

static void add_tokens(Builder *self) {
  const int copies = self->stream->tokens_at_once, count = (int)self->set->words->len * copies;
  g_autoptr(GArray) heard = g_array_new(FALSE, FALSE, sizeof(int));
  g_autoptr(GArray) phones = g_array_new(FALSE, FALSE, sizeof(int));
  g_autofree Token *tokens = g_new(Token, count);
  for (int t = 0; t < count; t++)
    tokens[t] = speak(self, g_array_index(self->set->words, int, t / copies), heard, phones);
  for (guint passed = 0; passed < phones->len;)
    for (Token *token = tokens; token < tokens + count; token++) {
      if (!token->left.count) continue;
      const int phone = g_array_index(phones, int, token->left.first);
      token->step = pass_through(self, token->step, phone, token->word);
      token->left = (Range){token->left.first + 1, token->left.count - 1};
      passed++;
    }
}

TokenSet token_set_draw(TokenStream *stream, int64_t number) {
  TokenSet self = {.number = number,
                   .words = g_array_new(FALSE, FALSE, sizeof(int)),
                   .steps = steps_create(),
                   .example_of = g_array_new(FALSE, FALSE, sizeof(int)),
                   .labels = g_array_new(FALSE, FALSE, sizeof(Label))};
  const int64_t first = number * stream->words_at_once;
  const int64_t end = first + stream->words_at_once;
  for (int64_t visit = first; visit < (first < stream->visits ? MIN(end, stream->visits) : end);
       visit++) {
    const int word = word_at(stream, visit);
    g_array_append_val(self.words, word);
  }
  g_autoptr(GHashTable) step_of = stream->noise > 0 ? NULL : g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) latest_label = g_array_new(FALSE, FALSE, sizeof(int));
  add_tokens(&(Builder){.stream = stream,
                        .set = &self,
                        .random = random_stream(stream->key, DRAW_TOKENS, number),
                        .step_of = step_of,
                        .latest_label = latest_label});
  return self;
}

void token_set_clear(TokenSet *self) {
  g_clear_pointer(&self->words, g_array_unref);
  g_clear_pointer(&self->steps, g_array_unref);
  g_clear_pointer(&self->example_of, g_array_unref);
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
  g_autofree float *buffers = aligned_new(float, 2 * room + EXAMPLES_AT_ONCE * stride);
  float *earlier = buffers, *rows = buffers + room, *examples = buffers + 2 * room;
  Noise noise = noise_from(random_stream(stream->key, DRAW_TOKEN_NOISE, self->number));
  Range before = {0, 0}, held = {0, 0};
  for (Range now = next_position(self->steps, 0); now.count;
       now = next_position(self->steps, now.first + now.count)) {
    for (int i = 0; i < now.count; i++) {
      const Step *step = steps_at(self->steps, now.first + i);
      float *row = rows + i * stride;
      field_present(
          field, step->sound,
          step->parent == AT_REST ? NULL : earlier + (step->parent - before.first) * stride, row);
      if (stream->noise > 0) kernels.add_gaussian(row, field->units, (float)stream->noise, &noise);
      *unsettled += field_settle(field, row, 1);
      if (g_array_index(self->example_of, int, now.first + i) == NO_EXAMPLE) continue;
      memcpy(examples + held.count++ * stride, row, stride * sizeof(float));
      if (held.count < EXAMPLES_AT_ONCE) continue;
      TRY(sink(held, examples, context));
      held = (Range){held.first + held.count, 0};
    }
    float *emptied = earlier;
    earlier = rows;
    rows = emptied;
    before = now;
  }
  return held.count ? sink(held, examples, context) : PERCEPT_OK;
}
