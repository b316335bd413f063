/* The course of a graded listener's beliefs through sequences, each heard from rest, and the
   response that it leads to. */
#pragma once

#include "cohort/input/sequences.h"
#include "cohort/listeners/beliefs.h"

typedef struct {
  const Sequences *sequences;
  const double *priors;
  int role_count;
  const int *named; /* for each sequence and role: a word to follow, or NO_WORD */
  Belief *beliefs;  /* for each sound */
  double *scores;   /* for each sound: of each role's word, and then of the response */
} Courses;

/* It borrows them all. */
Courses courses_create(const Sequences *sequences, const double *priors, const int *named,
                       int role_count);
void courses_clear(Courses *courses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Courses, courses_clear)

/* Both are collective, and fill in the courses on every rank. */
Status courses_follow_model(Courses *courses, CohortNetwork *network, InputNoise noise);
Status courses_follow_ideal(Courses *courses, const CohortNetwork *network, const double *chances);

/* NaN if the role has no word. */
double courses_score(const Courses *courses, int sequence, int position, int role);
double courses_probability(const Courses *courses, int sequence, int position, int role);

typedef struct {
  int word; /* the likeliest that is as long as the sequence, or NO_WORD */
  /* In phones: from when its probability stays over the criterion, or NaN. The silence after the
     last phone counts as one more, and rules out the words of other lengths. */
  double time;
  double entropy;   /* in bits, after the last phone */
  double top_score; /* among the words of that length */
} Response;

Response courses_response(const Courses *courses, int sequence, double criterion);
