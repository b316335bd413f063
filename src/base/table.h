/* Tables as people save them: any of tab ; , | or blanks between columns, quoted fields, empty
   rows, titles and comments above the header, headers in any case, and decimal commas. */
#pragma once

#include "base/error.h"

typedef struct {
  char *path;
  char separator; /* ' ' for runs of blanks */
  int rows, columns;
  const char **header; /* NULL for a table without one */
  /* private */
  GStringChunk *strings;
  GPtrArray *cells;
  GArray *row_spans;
} Table;

typedef enum {
  HEADER_ALWAYS,  /* the first full row */
  HEADER_IF_TEXT, /* the first full row, unless it holds a number after its first column */
  HEADER_NEVER
} HeaderRule;

Status table_parse(const char *path, const char *text, HeaderRule rule, Table **table);
Status table_read(const char *path, HeaderRule rule, Table **table);
void table_destroy(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_destroy)

/* Trimmed; "" past the end of a short row. */
const char *table_cell(const Table *table, int row, int column);
int table_line(const Table *table, int row);

/* The column with the first of the space-separated names that the header has, or -1. Headers are
   compared in lower case with only their letters and digits, and then without a unit in brackets.
 */
int table_find(const Table *table, const char *names);
/* The column called `chosen` if that is given, otherwise as table_find. Fails if there is none,
   naming the `meaning` and the columns that exist. */
Status table_require(const Table *table, const char *chosen, const char *names, const char *meaning,
                     int *column);

/* A column's numbers, NaN where empty or NA. One convention for commas and points must explain the
   whole column; where two do, such as 1,234 beside 987, the error says so. */
Status table_numbers(const Table *table, int column, double **values);
/* Whether some convention reads `text` as a number. */
bool table_is_number(const char *text);
bool table_is_missing(const char *text);
/* Neither empty, nor a number, nor a mark for a missing one. */
bool table_is_text(const char *text);
