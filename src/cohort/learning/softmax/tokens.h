/* The stream of misheard tokens that trains the softmax. It comes in sets, each with a
   few tokens of each of some words, and every word comes once in a round. A set depends on its
   number alone, so any rank can make it, and none is kept. */
#pragma once

#include "cohort/network/network.h"

typedef struct {
  const Vocabulary *vocabulary;
  const Field *field;
  const Channel *channel;
  RunKey key;
  double noise; /* on the field's input */
  double inner_share;
  Mixture *masked; /* a phone that noise has replaced: an equal share of each */
  int tokens_at_once, words_at_once;
  int64_t visits; /* of words, in the whole stream */
  int *order;     /* of the words in one round */
  int64_t round;
} TokenStream;

TokenStream token_stream_create(const CohortNetwork *network);
void token_stream_clear(TokenStream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TokenStream, token_stream_clear)
int token_stream_sets(const TokenStream *stream);
/* `training_tokens`, with NaN for auto resolved. */
int tokens_of_each_word(double given, double words);

/* So many of a word's tokens pass through an example. */
typedef struct {
  int example, word, tokens;
} Label;

enum { NO_EXAMPLE = -1 };

/* Its examples are the states that are learnt: each token's last, which follows the silence, and a
   share of the others. */
typedef struct {
  int64_t number;
  GArray *words;      /* of int */
  Steps *steps;       /* shortest first. Tokens that begin alike share theirs. */
  GArray *example_of; /* of int, for each step; they rise */
  int example_count;
  GArray *labels; /* of Label */
} TokenSet;

/* Numbers past the stream's end give sets that training never uses. */
TokenSet token_set_draw(TokenStream *stream, int64_t number);
void token_set_clear(TokenSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TokenSet, token_set_clear)

/* Gets the states of the examples, some at a time. It may overwrite them. */
typedef Status (*StateSink)(Range examples, float *rows, void *context);
/* Adds the states that did not settle to `*unsettled`. */
Status token_set_settle(const TokenSet *set, const TokenStream *stream, StateSink sink,
                        void *context, int *unsettled);
