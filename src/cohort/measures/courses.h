/* What a listener makes of sequences, each heard from rest: its response, and the course of some
   words that are named beforehand. */
#pragma once

#include "cohort/listeners/listener.h"

typedef struct {
  Listener *listener;
  int role_count;
  const int *named;    /* for each sequence and role: a word to follow, or NO_WORD */
  GArray *finals;      /* or NULL; gets a float for each sequence and each of this rank's words */
  Response *responses; /* for each sequence, but for its time */
  double *times;       /* NaN if there is none */
  double *scores, *probabilities; /* for each sound and role; NaN for NO_WORD */
} Courses;

/* Collective. Given the first four fields, fills in the rest on the first rank. */
Status courses_follow(Courses *courses, const Sequences *sequences);
void courses_clear(Courses *courses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Courses, courses_clear)
