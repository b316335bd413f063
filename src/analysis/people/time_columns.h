/* The columns of a table of people's times, and the rows of it that count. */
#pragma once

#include "analysis/people/people_table.h"

enum {
  HUMAN_ITEM,
  HUMAN_DELAYED,
  HUMAN_TIME,
  HUMAN_PARTICIPANT,
  HUMAN_ACCURACY,
  HUMAN_LEXICALITY,
  HUMAN_FREQUENCY,
  HUMAN_ROLES
};

typedef struct {
  bool nonwords; /* which are otherwise left out */
  bool accuracy; /* in place of the times, if the table has it and no column of times is named */
} TimesWanted;

bool holds_times(const Table *table, const HumanOptions *options);
/* Gives the columns their roles, and leaves one row for each trial that counts: not errors, nor
   rows without an item. With `*of_accuracy`, HUMAN_TIME is the accuracy, and errors count. */
Status time_table_prepare(Table *table, const HumanOptions *options, TimesWanted wanted,
                          bool *of_accuracy);
/* Whether its columns show that a row is a trial, so that items may be repeated. */
bool time_table_has_trials(const Table *table);
