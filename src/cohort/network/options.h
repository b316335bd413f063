/* What a study's keys ask of the parts of the model. `percept help cohort` describes each. */
#pragma once

#include <math.h>

#include "cohort/field/field.h"

/* In the order of the key's choices. */
typedef enum { DECODER_MARGIN, DECODER_PERCEPTRON, DECODER_DELTA, DECODER_SOFTMAX } DecoderKind;
enum { LARGEST_DECODER_BATCH = 96 };

typedef struct {
  DecoderKind decoder;
  double noise, confusion_rate, deletion_rate, insertion_rate;
  double twice_share; /* of a softmax's tokens, those that pass through the channel twice */
  double inner_share; /* of the states before a token's end, those that a softmax learns */
  double ridge, rate; /* this decoder's */
  int copies;         /* of each prefix: the clean one, and the noisy ones if there is noise */
  int epochs, batch;
  double tokens; /* of each word; NaN for auto */
  bool splices;  /* its tokens from the bank of an ear */
} LearningOptions;

/* What the thresholds depend on, besides training. */
typedef struct {
  double given; /* NaN for auto */
  double noise; /* that auto must allow for */
} Criterion;

/* Whether each word's threshold is the one that suits states without noise. */
static inline bool criterion_is_clean(Criterion criterion) {
  return isnan(criterion.given) && criterion.noise == 0;
}

typedef struct {
  Criterion criterion;
  double noise, lesion, frequency_weight, lexical_weight, response_criterion;
  double tokens; /* of each word; NaN for auto */
  bool clean;    /* without noise or substitutions */
  bool parses, mishears_speech, has_corpus, word_results, store_scores;
} TestOptions;

typedef struct {
  FieldOptions field;
  LearningOptions learning;
  TestOptions test;
} CohortOptions;
