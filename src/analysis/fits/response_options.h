/* Joins people's responses to one cell's scores: the options that each item offers, the terms that
   describe them, and the options that each response stands for. */
#pragma once

#include "analysis/people/responses.h"
#include "analysis/runs/item_scores.h"
#include "stats/logit.h"

/* The terms begin with the ScoreRows. Those from TERM_SPOKEN on are the baseline's. */
enum {
  TERM_SHUFFLED_SCORE = SCORE_ROWS, /* the model's two rows for another item */
  TERM_SHUFFLED_RULED_OUT,
  TERM_SPOKEN,
  TERM_DISTANCE,
  TERM_FREQUENCY,
  TERM_FIRST_ROLE /* in a choice among roles: 1 for that role's word */
};

typedef struct {
  const char *label;
  char *held_out_with; /* the same for items that share their spoken word */
  const float *terms[MOST_TERMS];
  const float *barred; /* 1 for what is no option */
  const float *right;  /* 1 there too, and for the spoken word; NULL if none was spoken */
} ItemOptions;

typedef enum { FITTED, BLANK, WITHOUT_TRIAL, NOT_LEARNT, WITHOUT_CHOICE, FATES } Fate;

/* A row of the people's table. */
typedef struct {
  Fate fate;
  const ItemOptions *item;
  const GArray *options; /* of int */
  bool is_wrong;         /* and there were several ways of being so */
} Match;

typedef struct {
  bool among_roles, has_ideal;
  int width, term_count;
  ItemOptions *items;
  int item_count;
  Match *matches;
  GPtrArray *rows, *lists; /* own what the items and matches point to */
} ResponseOptions;

/* The responses and the scores must outlive the result. */
Status response_options_find(const Responses *responses, const CellScores *scores,
                             const GPtrArray *roles, const Items *items, ResponseOptions *options);
void response_options_clear(ResponseOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResponseOptions, response_options_clear)
