#include "cohort/learning/softmax/tokens.h"

#include "base/memory.h"
#include "cohort/input/splicing.h"
#include "cohort/vector/softmax.h"

enum { SET_TOKENS = 1536, TOKENS_AT_ONCE = 8 };
enum { USUAL_TOKENS = 192, FEWEST_IN_ALL = 100000 };
static const double USUAL_INNER_SHARE = 0.16;
/* Spliced tokens vary more, so there is more to learn. */
static const double MORE_IF_SPLICED = 4;
/* The share of the phones heard that are replaced by noise, so that the decoder has met that. */
static const double MASKED_SHARE = 0.01;
/* A state counts for so many of the tokens that share it at most, to keep the step stable. */
enum { MOST_TOKENS = 2 };
/* An inner state fits many words, so it moves the weights however well they are set. */
static const float INNER_WEIGHT = 0.5F;

int tokens_of_each_word(const LearningOptions *options, double words) {
  if (!isnan(options->tokens)) return (int)options->tokens;
  const double usual = fmax(USUAL_TOKENS, ceil(FEWEST_IN_ALL / words));
  return (int)(options->splices ? MORE_IF_SPLICED * usual : usual);
}

/* Too few inner examples would leave the listener slow to believe a word's start. */
double inner_share_of(double given, double all_tokens) {
  return isnan(given) ? fmin(1, USUAL_INNER_SHARE * fmax(1, FEWEST_IN_ALL / all_tokens)) : given;
}

static Mixture *even_mixture(int phones) {
  Mixture *mixture = mixture_create(phones);
  for (int phone = 0; phone < phones; phone++)
    mixture->parts[phone] = (PhoneShare){phone, 1 / (float)phones};
  return mixture;
}

TokenStream token_stream_create(const CohortNetwork *network) {
  const Vocabulary *vocabulary = network->vocabulary;
  const int tokens = tokens_of_each_word(&network->options.learning, vocabulary->word_count);
  const int at_once = MIN(tokens, TOKENS_AT_ONCE);
  return (TokenStream){.vocabulary = vocabulary,
                       .field = network->field,
                       .key = network->run->key,
                       .noise = network->options.learning.noise,
                       .channel = network->channel,
                       .wiring = network->wiring,
                       .inner_share = inner_share_of(network->options.learning.inner_share,
                                                     (double)tokens * vocabulary->word_count),
                       .twice_share = network->options.learning.twice_share,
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

/* A set that is being heard. */
typedef struct {
  const TokenStream *stream;
  Random random;
  Noise noise;
  ExampleSink sink;
  void *context;
  GArray *once, *twice; /* a token's phones, after each pass through the channel */
  GArray *frames;       /* of a spliced token */
  GPtrArray *stretches; /* of one word's spliced tokens */
  Steps *steps;    /* of one word's tokens. Without noise, those that begin alike share theirs. */
  GArray *passes;  /* for each step, how many tokens take it */
  float *states;   /* likewise */
  int room;        /* for so many states */
  float *examples; /* these and their labels await the sink */
  Label labels[GROUP_STATES];
  int held, unsettled;
} Hearer;

static void hearer_clear(Hearer *self) {
  g_array_unref(self->once);
  g_array_unref(self->twice);
  g_array_unref(self->frames);
  g_ptr_array_unref(self->stretches);
  g_array_unref(self->steps);
  g_array_unref(self->passes);
  g_free(self->states);
  g_free(self->examples);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hearer, hearer_clear)

static bool is_step(const Step *step, int parent, Sound sound) {
  return step->parent == parent && step->sound.phone == sound.phone &&
         step->sound.mixture == sound.mixture;
}

static int take_step(Hearer *self, int parent, Sound sound) {
  const int count = steps_count(self->steps);
  int step = self->stream->noise > 0 ? count : parent + 1;
  while (step < count && !is_step(steps_at(self->steps, step), parent, sound)) step++;
  if (step == count) {
    steps_add(self->steps, parent, sound);
    g_array_set_size(self->passes, count + 1);
  }
  g_array_index(self->passes, int, step)++;
  return step;
}

/* The decoder learns most from the tokens that it gets wrong, so some are made harder. */
static const GArray *draw_phones(Hearer *self, int word) {
  const TokenStream *stream = self->stream;
  channel_transmit(stream->channel, word_phones(stream->vocabulary, word),
                   word_length(stream->vocabulary, word), &self->random, self->once);
  if (random_uniform(&self->random) >= stream->twice_share) return self->once;
  channel_transmit(stream->channel, (const int *)self->once->data, (int)self->once->len,
                   &self->random, self->twice);
  return self->twice;
}

/* These two return the last step. */
static int hear_symbols(Hearer *self, const GArray *phones) {
  int step = AT_REST;
  for (guint i = 0; i < phones->len; i++) {
    const bool masked = random_uniform(&self->random) < MASKED_SHARE;
    const Sound sound = masked ? (Sound){.mixture = self->stream->masked}
                               : (Sound){.phone = g_array_index(phones, int, i)};
    step = take_step(self, step, sound);
  }
  return step;
}

static int hear_spliced(Hearer *self, const GArray *phones) {
  const guint first = self->stretches->len;
  splice_token(self->stream->wiring, (const int *)phones->data, (int)phones->len, &self->random,
               self->frames, self->stretches);
  int step = AT_REST;
  for (guint i = first; i < self->stretches->len; i++)
    step = take_step(self, step, (Sound){.mixture = self->stretches->pdata[i]});
  return step;
}

static void add_token(Hearer *self, int word) {
  const GArray *phones = draw_phones(self, word);
  const int last = (self->stream->wiring ? hear_spliced : hear_symbols)(self, phones);
  take_step(self, last, sound_of_silence());
}

static const float *find_state(Hearer *self, size_t index) {
  const Field *field = self->stream->field;
  const size_t stride = field->stride;
  const Step *step = steps_at(self->steps, (int)index);
  float *state = self->states + index * stride;
  field_present(field, step->sound,
                step->parent == AT_REST ? NULL : self->states + step->parent * stride, state);
  if (self->stream->noise > 0) field_add_noise(field, self->stream->noise, &self->noise, state);
  self->unsettled += field_settle(field, state, 1);
  return state;
}

static Status hand_over(Hearer *self) {
  const int count = self->held;
  self->held = 0;
  return count ? self->sink(self->labels, self->examples, count, self->context) : PERCEPT_OK;
}

static Status hear_word(Hearer *self, int word) {
  const size_t stride = self->stream->field->stride;
  g_array_set_size(self->steps, 0);
  g_array_set_size(self->passes, 0);
  g_ptr_array_set_size(self->stretches, 0);
  for (int token = 0; token < self->stream->tokens_at_once; token++) add_token(self, word);
  if (steps_count(self->steps) > self->room) {
    self->room = 2 * steps_count(self->steps);
    g_free(self->states);
    self->states = aligned_new(float, self->room *stride);
  }
  for (int step = 0; step < steps_count(self->steps); step++) {
    const float *state = find_state(self, step);
    const bool inner = !sound_is_silence(steps_at(self->steps, step)->sound);
    if (inner && random_uniform(&self->random) >= self->stream->inner_share) continue;
    const float tokens = (float)MIN(g_array_index(self->passes, int, step), MOST_TOKENS);
    memcpy(self->examples + self->held * stride, state, stride * sizeof(float));
    self->labels[self->held++] = (Label){word, inner ? INNER_WEIGHT * tokens : tokens};
    if (self->held == GROUP_STATES) TRY(hand_over(self));
  }
  return PERCEPT_OK;
}

Status token_set_hear(TokenStream *stream, int64_t number, ExampleSink sink, void *context,
                      int *unsettled) {
  g_auto(Hearer) self = {.stream = stream,
                         .random = random_stream(stream->key, DRAW_TOKENS, number),
                         .noise = noise_from(random_stream(stream->key, DRAW_TOKEN_NOISE, number)),
                         .sink = sink,
                         .context = context,
                         .once = g_array_new(FALSE, FALSE, sizeof(int)),
                         .twice = g_array_new(FALSE, FALSE, sizeof(int)),
                         .frames = g_array_new(FALSE, FALSE, sizeof(float)),
                         .stretches = g_ptr_array_new_with_free_func(g_free),
                         .steps = steps_create(),
                         .passes = g_array_new(FALSE, TRUE, sizeof(int)),
                         .examples =
                             aligned_new(float, (size_t)GROUP_STATES * stream->field->stride)};
  const int64_t first = number * stream->words_at_once;
  int64_t end = first + stream->words_at_once;
  if (first < stream->visits) end = MIN(end, stream->visits);
  for (int64_t visit = first; visit < end; visit++) TRY(hear_word(&self, word_at(stream, visit)));
  *unsettled += self.unsettled;
  return hand_over(&self);
}
