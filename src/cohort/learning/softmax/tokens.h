/* The stream of misheard tokens that trains the softmax. It comes in sets, each with a
   few tokens of each of some words, and every word comes once in a round. A set depends on its
   number alone, so any rank can make it, and none is kept. */
#pragma once

#include "cohort/network/network.h"

typedef struct {
  const Vocabulary *vocabulary;
  const Field *field;
  const Channel *channel;
  const Wiring *wiring; /* or NULL. With an ear, a token's phones are then spliced from its bank. */
  RunKey key;
  double noise; /* on the field's input */
  double inner_share, twice_share;
  Mixture *masked; /* a phone that noise has replaced: an equal share of each */
  int tokens_at_once, words_at_once;
  int64_t visits; /* of words, in the whole stream */
  int *order;     /* of the words in one round */
  int64_t round;
} TokenStream;

TokenStream token_stream_create(const CohortNetwork *network);
void token_stream_clear(TokenStream *stream);
int token_stream_sets(const TokenStream *stream);
/* `training_tokens`, with NaN for auto resolved. */
int tokens_of_each_word(const LearningOptions *options, double words);
/* `inner_share`, likewise. */
double inner_share_of(double given, double all_tokens);

/* An example is a state that is learnt: a token's last, which follows the silence, or one of a
   share of the others. */
typedef struct {
  int word;
  float weight; /* how many tokens it counts for */
} Label;

/* Gets up to GROUP_STATES examples, and may overwrite their states. */
typedef Status (*ExampleSink)(const Label *labels, float *states, int count, void *context);
/* Gives a set's examples to the sink, word by word, and only the last time fewer than a group.
   Numbers past the stream's end give sets that training never uses. Adds the states that did not
   settle to `*unsettled`. */
Status token_set_hear(TokenStream *stream, int64_t number, ExampleSink sink, void *context,
                      int *unsettled);
