/* The field's input at one step: a vector I with a share for each phone, stored sparsely. */
#pragma once

#include "base/error.h"

typedef struct {
  int phone;
  float share;
} PhoneShare;

typedef struct {
  int count;
  PhoneShare parts[];
} Mixture;

typedef struct {
  int phone;              /* the whole of I, if there is no mixture */
  const Mixture *mixture; /* borrowed; equal sounds of one Sequences share it */
} Sound;
