#include "cohort/listeners/spoken_words.h"

#include "base/memory.h"
#include "cohort/input/confusions.h"

static void add_token(const CohortNetwork *network, const double *totals, int word, int copy,
                      Tokens *tokens) {
  const Vocabulary *vocabulary = network->vocabulary;
  const uint64_t number = (uint64_t)copy * vocabulary->word_count + word;
  Random random = random_stream(network->run->test_key, DRAW_TEST_TOKENS, number);
  Sound *sounds = tokens->sounds + (size_t)tokens->count * tokens->length;
  for (int i = 0; i < tokens->length; i++)
    sounds[i].phone =
        confusions_hear(totals, vocabulary->phone_count, word_phones(vocabulary, word)[i], &random);
  tokens->words[tokens->count] = word;
  tokens->numbers[tokens->count] = number;
  tokens->count++;
}

/* Collective. The ranks divide the settling. */
static Status visit_tokens(CohortNetwork *network, const Speaking *speaking, Tokens *tokens,
                           int *unsettled) {
  const Field *field = network->field;
  const size_t stride = field->stride;
  const Range own = comm_share(network->run->comm, tokens->count);
  memset(tokens->ends, 0, tokens->count * stride * sizeof(float));
  for (int position = 0; position < tokens->length; position++) {
    for (size_t t = own.first; t < (size_t)own.first + own.count; t++) {
      float *row = tokens->ends + t * stride;
      field_present(field, tokens->sounds[t * tokens->length + position], position ? row : NULL,
                    row);
      input_noise_add(&speaking->noise, tokens->numbers[t] * LONGEST_WORD + position, field, row);
    }
    *unsettled += field_settle(field, tokens->ends + own.first * stride, own.count);
  }
  comm_reduce(network->run->comm, tokens->ends, tokens->count * stride, MPI_FLOAT, MPI_SUM);
  TRY(speaking->visit(tokens, speaking->context));
  tokens->count = 0;
  return stages_agree(&network->stages, stages_poll(&network->stages, -1));
}

Status words_speak(CohortNetwork *network, Speaking speaking, int *unsettled) {
  const Vocabulary *vocabulary = network->vocabulary;
  const int longest = vocabulary_longest(vocabulary);
  g_autofree Sound *sounds = g_new0(Sound, (size_t)TOKENS_AT_ONCE * longest);
  g_autofree float *ends = aligned_new(float, (size_t)TOKENS_AT_ONCE * network->field->stride);
  for (Tokens tokens = {.length = 1, .sounds = sounds, .ends = ends}; tokens.length <= longest;
       tokens.length++) {
    for (int word = 0; word < vocabulary->word_count; word++) {
      if (word_length(vocabulary, word) != tokens.length) continue;
      for (int copy = 0; copy < speaking.copies; copy++) {
        add_token(network, speaking.totals, word, copy, &tokens);
        if (tokens.count == TOKENS_AT_ONCE)
          TRY(visit_tokens(network, &speaking, &tokens, unsettled));
      }
    }
    if (tokens.count) TRY(visit_tokens(network, &speaking, &tokens, unsettled));
  }
  return PERCEPT_OK;
}

typedef struct {
  const OutputLayer *layer;
  float *scores, *ends;
} Keeper;

static Status keep_own_words(const Tokens *tokens, void *context) {
  const Keeper *self = context;
  const size_t stride = self->layer->stride;
  for (int t = 0; t < tokens->count; t++) {
    const int word = tokens->words[t];
    const float *end = tokens->ends + t * stride;
    if (!layer_owns(self->layer, word)) continue;
    self->scores[word] = (float)word_margin(self->layer, word, end);
    if (self->ends)
      memcpy(self->ends + (word - self->layer->words.first) * stride, end, stride * sizeof(float));
  }
  return PERCEPT_OK;
}

Status words_speak_clearly(CohortNetwork *network, float **ends) {
  const OutputLayer *layer = network->layer;
  g_autofree float *scores = g_new0(float, network->vocabulary->word_count);
  if (ends) *ends = aligned_new(float, (size_t)layer->words.count * layer->stride);
  Keeper keeper = {layer, scores, ends ? *ends : NULL};
  TRY(words_speak(network, (Speaking){keep_own_words, &keeper, .copies = 1}, &(int){0}));
  comm_reduce(network->run->comm, scores, network->vocabulary->word_count, MPI_FLOAT, MPI_SUM);
  g_free(network->clean_scores);
  network->clean_scores = g_steal_pointer(&scores);
  return PERCEPT_OK;
}
