/* Tables of runs from other simulators, read as one, and the factors in them. */
#pragma once

#include "analysis/runs/grouping.h"
#include "analysis/runs/sources.h"
#include "tables/table.h"

enum { RUN_ROLE, ITEM_ROLE, MEASURE_ROLE, CONTROL_ROLE, SPELLING_ROLE, RUN_TABLE_ROLES };

typedef struct {
  GPtrArray *tables;
  int rows;                    /* of all the tables, one after another */
  Grouping files, runs, items; /* runs by their label alone; items in order of appearance */
  double *values, *controls;   /* `controls` is NULL unless every table has them */
} RunTables;

/* Also settles the ensemble's kind of item, by the name of its column, and the measure. */
Status run_tables_read(const Sources *sources, Ensemble *ensemble, RunTables *tables);
void run_tables_clear(RunTables *tables);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunTables, run_tables_clear)

typedef struct {
  const Table *table;
  int row;
} TableRow;
TableRow run_tables_row(const RunTables *tables, int row);

/* Adds the names of the factors, and gives each row's cell. */
Status run_tables_find_cells(const RunTables *tables, const Sources *sources, GPtrArray *factors,
                             Grouping *cells);
