/* What a listener makes of sequences, each heard from rest: its response, and the course of some
   words that are named beforehand.

   With beliefs, two measures follow the word that leads after the silence. Its time is from when
   its probability stays over the criterion, and its surprisal sums -log2 of that probability over
   the sounds and the silence. Junk has a surprisal, but no time. */
#pragma once

#include "cohort/listeners/listener.h"

typedef struct {
  Listener *listener;
  InputNoise noise;
  /* For each sequence and role: a word's spelling or "", and the pronunciation whose score is
     followed or NO_WORD. The first role is the word that was spoken. */
  int role_count;
  const char *const *spellings;
  const int *named;
  /* Beliefs are formed after the silence alone, so a time only tells that there is one. */
  bool ends_only;
  GArray *finals; /* or NULL; gets a float for each sequence and each of this rank's words */

  Response *responses;            /* for each sequence; a time is NaN if there is none */
  int *tops;                      /* for each sequence: its last belief's word without the prior */
  double *scores, *probabilities; /* for each sound and role; NaN for NO_WORD */
} Courses;

/* Collective. Given the fields down to `finals`, fills in the rest on the first rank. */
Status courses_follow(Courses *courses, const Sequences *sequences);
void courses_clear(Courses *courses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Courses, courses_clear)
