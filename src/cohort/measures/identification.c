#include "cohort/measures/identification.h"

#include "base/memory.h"
#include "cohort/input/confusions.h"
#include "cohort/input/mishearing.h"
#include "cohort/listeners/ideal.h"
#include "cohort/listeners/scorer.h"

enum { USUAL_TOKENS_IN_ALL = 10000, TOKENS_AT_ONCE = 4 * SCORED_AT_ONCE };

int identification_tokens(const Parameters *parameters, double words) {
  const double given = parameter_real(parameters, "test_tokens");
  return (int)(isnan(given) ? ceil(USUAL_TOKENS_IN_ALL / words) : given);
}

/* How words are spoken. */
typedef struct {
  int tokens;           /* of each */
  const double *totals; /* as in confusions.h, or NULL */
  InputNoise noise;
} Speaking;

/* Some tokens of one length, and the states at their ends. */
typedef struct {
  int length, count;
  int words[TOKENS_AT_ONCE];
  uint64_t numbers[TOKENS_AT_ONCE]; /* among all tokens, for their draws */
  Sound *sounds;
  float *ends;
  int unsettled;
} Tokens;

typedef Status (*TokenVisitor)(const Tokens *tokens, void *context);

/* Collective. The ranks divide the tokens. */
static void settle_tokens(const CohortNetwork *network, InputNoise noise, Tokens *tokens) {
  MPI_Comm comm = network->run->comm;
  const Field *field = network->field;
  const size_t stride = field->stride;
  const Range own = comm_share(comm, tokens->count);
  g_autofree float *before = aligned_new(float, stride);
  memset(tokens->ends, 0, tokens->count * stride * sizeof(float));
  for (int position = 0; position < tokens->length; position++) {
    for (size_t t = own.first; t < (size_t)own.first + own.count; t++) {
      float *row = tokens->ends + t * stride;
      memcpy(before, row, stride * sizeof(float));
      field_present(field, tokens->sounds[t * tokens->length + position], position ? before : NULL,
                    row);
      if (noise.deviation == 0) continue;
      Noise draws = noise_from(
          random_stream(noise.key, noise.purpose, tokens->numbers[t] * LONGEST_WORD + position));
      kernels.add_gaussian(row, field->units, (float)noise.deviation, &draws);
    }
    tokens->unsettled += field_settle(field, tokens->ends + own.first * stride, own.count);
  }
  comm_reduce(comm, tokens->ends, tokens->count * stride, MPI_FLOAT, MPI_SUM);
}

static void add_token(const CohortNetwork *network, const Speaking *speaking, int word, int copy,
                      Tokens *tokens) {
  const Vocabulary *vocabulary = network->vocabulary;
  const uint64_t number = (uint64_t)copy * vocabulary->word_count + word;
  Random random = random_stream(network->run->test_key, DRAW_TEST_TOKENS, number);
  Sound *sounds = tokens->sounds + (size_t)tokens->count * tokens->length;
  for (int position = 0; position < tokens->length; position++)
    sounds[position] = (Sound){
        .phone = confusions_hear(speaking->totals, vocabulary->phone_count,
                                 vocabulary->sounds[vocabulary->starts[word] + position], &random)};
  tokens->words[tokens->count] = word;
  tokens->numbers[tokens->count] = number;
  tokens->count++;
}

static Status flush_tokens(CohortNetwork *network, InputNoise noise, Tokens *tokens,
                           TokenVisitor visit, void *context) {
  settle_tokens(network, noise, tokens);
  TRY(visit(tokens, context));
  tokens->count = 0;
  return stages_agree(&network->stages, stages_poll(&network->stages, -1));
}

/* Collective: speaks every word of one length. Adds to this rank's count of unsettled states. */
static Status speak(CohortNetwork *network, const Speaking *speaking, int length,
                    TokenVisitor visit, void *context, int *unsettled) {
  const Vocabulary *vocabulary = network->vocabulary;
  g_autofree Sound *sounds = g_new0(Sound, (size_t)TOKENS_AT_ONCE * length);
  g_autofree float *ends = aligned_new(float, (size_t)TOKENS_AT_ONCE * network->field->stride);
  Tokens tokens = {.length = length, .sounds = sounds, .ends = ends};
  for (int word = 0; word < vocabulary->word_count; word++)
    for (int copy = 0; word_length(vocabulary, word) == length && copy < speaking->tokens; copy++) {
      add_token(network, speaking, word, copy, &tokens);
      if (tokens.count == TOKENS_AT_ONCE)
        TRY(flush_tokens(network, speaking->noise, &tokens, visit, context));
    }
  if (tokens.count) TRY(flush_tokens(network, speaking->noise, &tokens, visit, context));
  *unsettled += tokens.unsettled;
  return PERCEPT_OK;
}

/* The next length above `after` that a word has, or 0. */
static int next_length(const Vocabulary *vocabulary, int after) {
  int next = 0;
  for (int word = 0; word < vocabulary->word_count; word++) {
    const int length = word_length(vocabulary, word);
    if (length > after && (!next || length < next)) next = length;
  }
  return next;
}

typedef struct {
  Scorer *scorer;
  Ideal *ideal; /* may be NULL */
  double named, named_ideally, count;
} Tally;

static int count_right(const Belief *beliefs, const int *words, int count) {
  int right = 0;
  for (int t = 0; t < count; t++) right += beliefs[t].whole.leader == words[t];
  return right;
}

static Status name_tokens(const Tokens *tokens, void *context) {
  Tally *tally = context;
  const size_t stride = tally->scorer->network->field->stride;
  Belief beliefs[SCORED_AT_ONCE];
  Heard heard[SCORED_AT_ONCE];
  int lengths[SCORED_AT_ONCE];
  for (int first = 0; first < tokens->count; first += SCORED_AT_ONCE) {
    const int count = MIN(SCORED_AT_ONCE, tokens->count - first);
    for (int t = 0; t < count; t++) {
      lengths[t] = tokens->length;
      heard[t] = (Heard){tokens->sounds + (size_t)(first + t) * tokens->length, tokens->length};
    }
    scorer_believe(tally->scorer, tokens->ends + first * stride, lengths, count, beliefs);
    tally->named += count_right(beliefs, tokens->words + first, count);
    tally->count += count;
    if (!tally->ideal) continue;
    TRY(ideal_believe(tally->ideal, heard, count, beliefs));
    tally->named_ideally += count_right(beliefs, tokens->words + first, count);
  }
  return PERCEPT_OK;
}

Status identification_test(CohortNetwork *network, Bundle *record) {
  const Run *run = network->run;
  const Vocabulary *vocabulary = network->vocabulary;
  const double *given = confusions_get(run->parameters, run->assets);
  g_autofree double *chances =
      mishearing_in_test(network->mishearing, given, vocabulary->phone_count);
  g_autofree double *totals = mishearing_totals(chances, vocabulary->phone_count);
  const Speaking clearly = {.tokens = 1};
  const Speaking unclearly = {.tokens =
                                  identification_tokens(run->parameters, vocabulary->word_count),
                              .totals = totals,
                              .noise = test_noise(run, DRAW_TEST_NOISE)};
  Tally clean = {0}, misheard = {0};
  int unsettled = 0;
  for (int length = next_length(vocabulary, 0); length; length = next_length(vocabulary, length)) {
    g_auto(Scorer) scorer = scorer_create(network, length, NULL);
    g_autoptr(Ideal) ideal = NULL;
    TRY(ideal_create(network, chances, length, NULL, &ideal));
    clean.scorer = &scorer;
    misheard.scorer = &scorer;
    misheard.ideal = ideal;
    TRY(speak(network, &clearly, length, name_tokens, &clean, &unsettled));
    TRY(speak(network, &unclearly, length, name_tokens, &misheard, &unsettled));
  }
  comm_reduce(run->comm, &unsettled, 1, MPI_INT, MPI_SUM);
  bundle_add_int(record, "unsettled_states", network->unsettled_in_training + unsettled);
  bundle_add_double(record, "clean_identification_accuracy", clean.named / clean.count);
  bundle_add_double(record, "identification_accuracy", misheard.named / misheard.count);
  bundle_add_double(record, "ideal_identification_accuracy",
                    misheard.named_ideally / misheard.count);
  bundle_add_double(record, "identification_tokens", misheard.count);
  return PERCEPT_OK;
}

/* Collective: speaks every word once, and it is heard right. */
static Status speak_clearly(CohortNetwork *network, TokenVisitor visit, void *context) {
  const Vocabulary *vocabulary = network->vocabulary;
  for (int length = next_length(vocabulary, 0); length; length = next_length(vocabulary, length))
    TRY(speak(network, &(Speaking){.tokens = 1}, length, visit, context, &(int){0}));
  return PERCEPT_OK;
}

/* Where the ends of this rank's words go, or their scores there. */
typedef struct {
  const OutputLayer *layer;
  float *values;
} Keeper;

static Status keep_own_ends(const Tokens *tokens, void *context) {
  const Keeper *self = context;
  const size_t stride = self->layer->stride;
  for (int t = 0; t < tokens->count; t++)
    if (layer_owns(self->layer, tokens->words[t]))
      memcpy(self->values + (tokens->words[t] - self->layer->words.first) * stride,
             tokens->ends + t * stride, stride * sizeof(float));
  return PERCEPT_OK;
}

Status clean_ends_find(CohortNetwork *network, float **ends) {
  *ends = aligned_new(float, (size_t)network->layer->words.count * network->layer->stride);
  return speak_clearly(network, keep_own_ends, &(Keeper){network->layer, *ends});
}

static Status keep_own_scores(const Tokens *tokens, void *context) {
  const Keeper *self = context;
  for (size_t t = 0; t < (size_t)tokens->count; t++)
    if (layer_owns(self->layer, tokens->words[t]))
      self->values[tokens->words[t]] =
          (float)word_margin(self->layer, tokens->words[t], tokens->ends + t * self->layer->stride);
  return PERCEPT_OK;
}

Status network_find_clean_scores(CohortNetwork *network) {
  if (network->clean_scores) return PERCEPT_OK;
  const int words = network->vocabulary->word_count;
  g_autofree float *scores = g_new0(float, words);
  TRY(speak_clearly(network, keep_own_scores, &(Keeper){network->layer, scores}));
  comm_reduce(network->run->comm, scores, words, MPI_FLOAT, MPI_SUM);
  network->clean_scores = g_steal_pointer(&scores);
  return PERCEPT_OK;
}
