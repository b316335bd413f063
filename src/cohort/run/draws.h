/* The purposes of the cohort model's random draws. */
#pragma once

#include "base/random.h"

/* Append only: the numbers are part of every result. */
enum ModelPurpose {
  DRAW_LEXICON = 5,
  DRAW_PHONE_PATTERN,
  DRAW_RESTING_PATTERN,
  DRAW_NEXT_WORDS,
  DRAW_TRAIN_NOISE,
  DRAW_VALIDATION_NOISE,
  DRAW_TEST_NOISE,
  DRAW_SUBSTITUTIONS,
  DRAW_EPOCH_ORDER,
  DRAW_SPEECH_NOISE,
  DRAW_TRIAL_NOISE,
  DRAW_FEATURE_PATTERN,
  DRAW_TOKEN_ORDER,
  DRAW_TOKENS,
  DRAW_TOKEN_NOISE,
  DRAW_DESCENT,
  DRAW_TEST_TOKENS,
  DRAW_TRIAL_SUBSTITUTIONS,
  DRAW_LESION
};
