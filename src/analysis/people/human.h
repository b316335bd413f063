/* People's reaction times to letters or words: a row for each item, or trials. */
#pragma once

#include <stdio.h>

#include "analysis/people/people_table.h"
#include "base/text_index.h"

typedef struct {
  const char *path;
  GPtrArray *items;        /* ends with NULL */
  const char *letter_case; /* of the items: "upper", "lower", or NULL for neither */
  int item_count, participants, trials;
  int timeouts, untimed; /* trials whose time is not above 0, and those without one */
  int *lines;            /* where each item first appears */
  /* The first item that is repeated in a table that shows no sign of holding trials, or NULL. */
  const char *repeated;
  int repeated_line;
  /* For each item. `delayed` and `frequencies` may be NULL. Times are means over participants. */
  double *times, *delayed, *frequencies;
  /* participants x items; NULL without participants, or if they would be too many to hold. */
  double *own_times, *own_delayed;
  Table *table;
} Human;

/* Errors, nonwords and timeouts are left out. */
Status human_parse(const HumanOptions *options, const char *text, Human **human);
Status human_parse_with_nonwords(const HumanOptions *options, const char *text, Human **human);
/* The first item with each caseless form. */
TextIndex *human_folded_items(const Human *human);
/* Says which columns were read, and what was left out. */
void human_describe(const Human *human, FILE *out);
void human_destroy(Human *human);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Human, human_destroy)
