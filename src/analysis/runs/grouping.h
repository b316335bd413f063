/* Divides rows into numbered groups, in linear time. */
#pragma once

#include "base/error.h"

typedef struct {
  int rows, count;
  int *of_row; /* from 0 up to `count` */
} Grouping;

/* One group that holds every row. */
Grouping grouping_whole(int rows);
/* A group for each of the rows' texts. They are numbered in the order of the texts, so that the
   order of the rows does not matter. */
Grouping grouping_by_text(const char *const *texts, int rows);
/* A group for each combination that occurs, numbered in order of appearance. */
Grouping grouping_cross(const Grouping *one, const Grouping *other);
/* Replaces a grouping with its crossing by another. */
void grouping_divide(Grouping *grouping, const Grouping *other);
/* How many combinations occur. */
int grouping_combinations(const Grouping *one, const Grouping *other);
void grouping_clear(Grouping *grouping);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grouping, grouping_clear)

/* The rows of group g are rows[starts[g]] up to rows[starts[g + 1]], in their order. */
typedef struct {
  int *starts, *rows;
} Members;

Members grouping_members(const Grouping *grouping);
void members_clear(Members *members);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Members, members_clear)
