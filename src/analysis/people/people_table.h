/* What every table of people's data has, be it of times, fixations or responses: rows that --where
   keeps, participants, groups and covariates. */
#pragma once

#include "analysis/runs/grouping.h"
#include "percept/results.h"
#include "tables/sheet.h"
#include "tables/table.h"

typedef PerceptHumanOptions HumanOptions;

/* Any file of human data. It may be a pipe, so each is read once, whatever it turns out to hold. */
Status people_read_text(const HumanOptions *options, const char *path, char **text);
/* The table of --human, without the rows that --where excludes. Its columns have no roles yet. */
Status people_table_parse(const HumanOptions *options, const char *text, Table **table);
/* Whether --where chooses rows by this column. */
bool is_filtered(const Table *table, int column, const HumanOptions *options);
/* Reads one --role: the place of its role among the trials', and the table's name for it. */
Status role_option_read(const char *option, const GPtrArray *roles, int *role, char **name);

Role participant_role(const HumanOptions *options);
/* The rows by their text in a column; one group if the column is -1. */
Grouping rows_by_column(const Table *table, int column);
/* Whether a cell is empty, or holds R's mark for a missing value. */
bool cell_is_blank(const Table *table, int row, int column);
/* Whether two cells hold the same number, or the same text in either case. */
bool same_value(const char *cell, const char *other);
/* A text that is the same for all such cells. */
char *compared_form(const char *cell);

/* The groups or conditions that --group-column keeps apart; one of all rows without it. */
typedef struct {
  Grouping rows;
  int column_count;
  GStrv columns;     /* their names */
  GPtrArray *levels; /* for each group, a GStrv with its value in each column */
} Groups;

/* Call it once no more rows will be dropped. Drops those that have no group. */
Status groups_find(Table *table, const HumanOptions *options, Groups *groups);
void groups_clear(Groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)
/* Adds a group's levels to a row, as labels. With -1 they are empty. A name that the table has
   for something else ends in _given. */
void groups_add_columns(const Groups *groups, int group, Sheet *sheet);

/* Adds the columns of --covariate, each with a value or NaN for every row: one for a number, and a
   0 or 1 for each level of a category but the first. `remarks` gets a clause on how each was read.
 */
Status covariates_read(const Table *table, const HumanOptions *options, GPtrArray *columns,
                       GString *remarks);
