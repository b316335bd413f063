/* People's times joined to a model's results, as rows of items by predictors. Letters, words and
   trials differ only in how their items are matched. */
#pragma once

#include "analysis/people/times.h"
#include "analysis/runs/ensemble.h"

enum { MOST_SERIES = 2 * MOST_PREDICTORS };

/* One cell and one group. Where every run has the same items, as with letters, the rows are the
   model's items; otherwise they are the people's. Every array has a value or NaN for each row. */
typedef struct {
  const Cell *cell;
  int group;
  const GroupTimes *people;
  int rows, matched; /* the latter are the rows on which both were tested */
  int *item_of_row;  /* the people's item, or -1 */
  /* `measure` is the times or, with delayed naming, their residuals on it. */
  double *times, *delayed, *measure;
  /* The baseline has these three, where they are not NULL, and then the covariates. */
  double *length, *log_frequency, *is_word;
  GPtrArray *baseline;
  double *predictors[MOST_SERIES]; /* each is the mean over runs; NULL if the cell lacks it */
} Join;

typedef struct {
  const Ensemble *ensemble;
  const PeopleTimes *people;
  /* The model's own predictors come first, and then the ideal listener's. */
  const char *names[MOST_SERIES];
  int own_count, predictor_count;
  int count;
  Join *joins; /* by cell, and then by group */
} Joins;

typedef struct {
  bool measure_alone;        /* in place of the model's usual predictors */
  bool common_only;          /* allows letters that only the model or the people have */
  const double *frequencies; /* in place of the cells' own, or NULL */
} JoinOptions;

Status joins_create(const Ensemble *ensemble, const PeopleTimes *people, JoinOptions options,
                    Joins **joins);
void joins_destroy(Joins *joins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Joins, joins_destroy)

bool joins_match_any(const Joins *joins);
/* The rows on which a predictor has a value in all of a group's cells that have any. */
bool *joins_common_rows(const Joins *joins, int group, int predictor);
/* Adds the levels of the cell and of the group to a row, as its labels. */
void join_add_columns(const Joins *joins, const Join *join, Sheet *sheet);

static inline int join_participants(const Join *join) {
  return join->people->own_times ? run_count(join->people->own_times) : 0;
}
/* The measure of those participants alone whose number, divided by `parts`, leaves `part`; or, with
   `others`, of the rest. */
double *join_measure_of(const Join *join, int part, int parts, bool others);
