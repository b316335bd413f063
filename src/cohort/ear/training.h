/* Trains the ear's network on the cross-entropy of each row's state, and aligns the
   recordings again as it improves. */
#pragma once

#include "cohort/ear/corpus.h"

/* The rows that each part of the corpus adds to a step. */
enum { PART_ROWS = 256 };

typedef struct {
  int units;
  double epochs;    /* NaN for auto */
  double adversity; /* as in Distortion */
} EarOptions;

EarOptions ear_options(const Parameters *parameters);
/* For a corpus with that many frames to learn from. */
int ear_training_steps(EarOptions options, double frames);

/* Collective. `checkpoint` is the last piece that an earlier attempt saved, or NULL. */
Status ear_train(const Corpus *corpus, EarOptions options, const Bundle *checkpoint,
                 EarNetwork **network);
/* A copy that gives each state's probability over its prior, in proportion. Collective. */
EarNetwork *ear_aligner(const Corpus *corpus, const EarNetwork *network);

/* The array that marks a checkpoint's piece as one of this training. */
#define EAR_STEP "ear_step"
