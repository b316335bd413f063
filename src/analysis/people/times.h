/* People's reaction times to letters or words, from a row for each item or for each trial. Each
   participant's trials are averaged, and then the participants. */
#pragma once

#include "analysis/people/time_columns.h"
#include "stats/run_values.h"

/* The items of one group. */
typedef struct {
  int item_count;
  GPtrArray *items;        /* ends with NULL */
  int *lines;              /* where each item first appears */
  const char *letter_case; /* of the items: "upper", "lower", or NULL for neither */
  /* The first item that is repeated in a table that shows no sign of holding trials, or NULL. */
  const char *repeated;
  int repeated_line;
  /* For each item; all but the times may be NULL. */
  double *times, *delayed, *log_frequencies;
  GPtrArray *covariates; /* one such array for each number, and for each level of a category */
  /* Each participant's means, in the order of their names; NULL if the table has none. */
  RunValues *own_times, *own_delayed;
} GroupTimes;

typedef struct {
  Table *table;
  Groups groups;
  GroupTimes *of_group;
  char **covariates; /* their names; may be NULL */
  bool of_accuracy;  /* the "times" are shares correct */
  GString *remarks;  /* on how the values were read */
} PeopleTimes;

Status people_times_parse(const HumanOptions *options, const char *text, TimesWanted wanted,
                          PeopleTimes **times);
/* Says which columns were read, and what was left out. */
void people_times_describe(const PeopleTimes *times, FILE *out);
void people_times_destroy(PeopleTimes *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PeopleTimes, people_times_destroy)

static inline const char *const *group_labels(const GroupTimes *group) {
  return (const char *const *)group->items->pdata;
}
