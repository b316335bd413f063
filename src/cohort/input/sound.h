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

static inline bool sound_has_phone(Sound sound, int phone) {
  for (int i = 0; sound.mixture && i < sound.mixture->count; i++)
    if (sound.mixture->parts[i].phone == phone && sound.mixture->parts[i].share > 0) return true;
  return !sound.mixture && sound.phone == phone;
}
