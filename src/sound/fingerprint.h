/* Knows a recording again under another name, format, rate, level or leading silence. Another token
   of the same word by the same talker has another fingerprint, and so has an excerpt. */
#pragma once

#include "sound/audio.h"

enum { FINGERPRINT_BYTES = 240 };

/* Plain bytes, which may be stored as they are. */
typedef struct Fingerprint {
  int8_t bytes[FINGERPRINT_BYTES];
} Fingerprint;

Fingerprint fingerprint_of(const Audio *audio);
/* For what is not sound: it matches only that of the same data. */
Fingerprint fingerprint_of_data(const void *data, size_t bytes);
/* A correlation: about 1 for the same recording, and about 0 for another. */
double fingerprint_likeness(const Fingerprint *one, const Fingerprint *other);
/* The first of the list that is of the same recording, or -1. */
int fingerprint_find(const Fingerprint *wanted, const Fingerprint *list, int count);
