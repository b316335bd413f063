/* The purposes of the letter model's random draws. */
#pragma once

#include "base/random.h"

/* Append only: the numbers are part of every result. */
enum ModelPurpose {
  DRAW_WEIGHTS,
  DRAW_HELD_OUT,
  DRAW_PRESENTATIONS,
  DRAW_UNITS,
  DRAW_TEST_IMAGES,
  DRAW_TEST_CHOICE,
  DRAW_TRIAL_IMAGES,
  DRAW_TEST_UNITS,
  DRAW_LESION,
  DRAW_DECISION
};
