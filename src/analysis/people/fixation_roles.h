/* Which of a table's areas stands for which role of the model's trials. */
#pragma once

#include "analysis/people/fixation_columns.h"

enum { MOST_ROLES = 32, MOST_AREAS = 32 };

/* The roles that both have, in the table's order. */
typedef struct {
  int count;
  const char *names[MOST_ROLES];
  int in_trials[MOST_ROLES]; /* each one's place among the roles of the trials */
} SharedRoles;

/* The areas that are used. */
typedef struct {
  SharedRoles roles;
  bool serves[MOST_ROLES][MOST_AREAS]; /* a role with several areas has their mean */
  int count;
  int columns[MOST_AREAS]; /* that has each one's looks; -1 where rows are labels */
  int *of_row;             /* unless the table is wide; -1 for any other area */
  GString *remarks;        /* for the user, on what is left out */
} Areas;

/* `trial_roles` are folded, and must outlast the areas. */
Status areas_find(const Table *table, const HumanOptions *options, const GPtrArray *trial_roles,
                  Areas *areas);
void areas_clear(Areas *areas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Areas, areas_clear)
/* The place of a role, or -1. */
int role_called(const SharedRoles *roles, const char *name);
