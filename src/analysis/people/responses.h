/* What people answered: a row for each trial, or for each item and response with its count. */
#pragma once

#include "analysis/people/people_table.h"

/* Whether a table, whose columns need have no roles yet, has a column of items and one of
   responses. */
bool holds_responses(const Table *table);

/* The table's rows, less those that count no one. */
typedef struct {
  const Table *table;
  int rows;
  double *counts;
  Groups groups;
  Grouping participants; /* one, if the table names none */
  int covariate_count;
  double *covariates;  /* rows x covariates, standardised */
  Grouping conditions; /* rows with the same item and covariates */
  Members by_group;    /* in which the rows of a condition stand together */
} Responses;

/* The table must outlive them. Says on `notes` how it was read. */
Status responses_parse(Table *table, const HumanOptions *options, FILE *notes,
                       Responses *responses);
void responses_clear(Responses *responses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Responses, responses_clear)

const char *responses_item(const Responses *responses, int row);
/* "" if there was none. */
const char *responses_answer(const Responses *responses, int row);
