/* How a cell's runs scored the possible answers to the items that people answered. */
#pragma once

#include "analysis/runs/candidates.h"
#include "analysis/runs/sources.h"

enum { MOST_CHOICE_ROLES = 32 };

/* A listener has two rows. An option that it rules out, with a score of minus infinity, is 1 in the
   second, and has the trial's lowest other score in the first. */
enum { MODEL_SCORE, MODEL_RULED_OUT, IDEAL_SCORE, IDEAL_RULED_OUT, SCORE_ROWS };

/* Aligned rows with a value for each option, which are NULL where they would be all 0. */
typedef struct {
  int options;
  float *rows[SCORE_ROWS];
} ScoreRows;

/* An item's means over its trials and the runs. */
typedef struct {
  char *label;
  char *spoken; /* the word or letter that was presented; "" for none */
  int trials;
  GHashTable *stimuli; /* how many of the trials had each string of phones */
  ScoreRows of_candidates, of_roles;
  char *role_words[MOST_CHOICE_ROLES]; /* NULL for a role that the item lacks */
  bool unlearnt[MOST_CHOICE_ROLES];    /* by some run */
} ItemScores;

typedef struct {
  GPtrArray *items;
  TextIndex *item_of;
  Candidates *candidates; /* NULL unless all runs list the same */
  bool candidates_differ;
  bool lacks_scores; /* some run has none for every candidate */
  bool lacks_ideal;
} CellScores;

/* Pools the runs into the ensemble's cells. `wanted` has the folded items whose trials are kept.
   `roles` gets the names of the trials' roles, in the order in which ItemScores has them. */
Status item_scores_read(Ensemble *ensemble, const Sources *sources, const TextIndex *wanted,
                        GPtrArray *roles);
const CellScores *item_scores_of(const Cell *cell);
