/* The user's own columns of trials. Each table is kept once, however many runs were shown it, in a
   bundle with these arrays:
       trial_table          text: the value of `trials`
       trial_table_columns  int
       trial_table_rows     int
       trial_cell           text: each table's header and then its rows, end to end */
#pragma once

#include "model/assets.h"
#include "tables/table.h"

/* Adds a table to those of the assets, less the columns in `left_out`, unless one of that name is
   there. Its cells are kept as they were written. */
Status carried_add(Assets *assets, const char *name, const Table *table, const int *left_out,
                   size_t left_out_count);

/* A view of one table. */
typedef struct {
  int rows, columns;
  const char **header, **cells;
  const char **texts; /* owns the lists */
} Carried;

/* One without columns if the name is unknown. */
Carried carried_find(const Bundle *tables, const char *name);
void carried_clear(Carried *carried);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Carried, carried_clear)
/* `trial` counts from 1; "" if there is no such row. */
const char *carried_cell(const Carried *carried, int trial, int column);
