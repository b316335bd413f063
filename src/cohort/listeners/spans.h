/* The softmax's candidates for a parse. A field starts from rest at every phone. After each phone
   that it hears, a silence shows how well each active word would end there. So a word may span more
   or fewer phones than it has. */
#pragma once

#include "cohort/listeners/listener.h"

enum { SOUNDS_PARSED_AT_ONCE = 50000 };

/* A word that some sounds may have been. */
typedef struct {
  int first, count; /* the sounds */
  int word;
  double strength; /* its prior, plus a log of how well it fits them */
} Candidate;

/* Collective. Adds to the first rank's `candidates`. */
Status spans_hear(Listener *listener, InputNoise noise, const Sequences *utterances,
                  GArray *candidates);
