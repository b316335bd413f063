/* The columns of a table of people's times, and the rows of it that count. */
#pragma once

#include "analysis/people/human.h"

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

/* Gives the table without the rows that are filtered out, errors, or without an item. */
Status human_table_parse(const HumanOptions *options, const char *text, bool with_nonwords,
                         Table **table);
/* Whether its columns show that a row is a trial, so that items may be repeated. */
bool human_table_has_trials(const Table *table);
