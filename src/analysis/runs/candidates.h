/* What a run could answer: its letters, or its words. A word is a pronunciation, so homophones are
   one candidate, and a spelling with two pronunciations is two. */
#pragma once

#include "analysis/runs/spellings.h"
#include "store/results.h"

typedef struct {
  int count;
  GStrv names; /* the pronunciations or letters, sorted so that runs agree */
  int *places; /* of each in the run's own order */
  bool has_phones;
  Spellings *by_spelling;
  bool *has_homophones;
  float *log_frequencies; /* NULL if the run has none */
  /* private */
  TextIndex *phone_of;
  GArray *phones; /* of int: the words', end to end */
  int *starts;
} Candidates;

/* Adds the outputs that a record must hold. */
void candidates_need(const Items *items, GPtrArray *names);
/* NULL if the record does not list them. */
Candidates *candidates_of_run(const Results *results, const Bundle *record);
void candidates_destroy(Candidates *candidates);

/* Either may be NULL. */
bool candidates_same(const Candidates *one, const Candidates *other);

/* Adds `weight` x the edit distance in phones from the stimulus, for the `count` words from
   `first`. A sound that is none of their phones, such as a blend, matches nothing. */
void candidates_add_distances(const Candidates *candidates, const char *stimulus, float weight,
                              int first, int count, float *distances);
