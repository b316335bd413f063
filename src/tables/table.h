/* Tables as people save them: any of tab ; , | or blanks between columns, quoted fields, empty
   rows, titles and comments above the header, headers in any case, and decimal commas.

   Each kind of table is declared as a list of roles. Where exactly one column fits a role it is
   taken; otherwise the error shows what was found and names the setting that settles it. */
#pragma once

#include "base/error.h"

typedef enum {
  ROLE_TEXT,  /* of two columns, the one that is not numbers */
  ROLE_LABEL, /* text or numbers alike */
  ROLE_NUMBER,
  ROLE_FLAG /* 1 or 0, true or false, yes or no, or the role's own codes */
} RoleType;

typedef struct Table Table;

typedef struct {
  const char *meaning; /* for messages, in the plural: "times" */
  /* Its usual names, space-separated, in lower case and without punctuation. `*rt` is any name
     whose last word is rt, `rt*` one whose first is, and `-` a column without a name. Names after
     a `|` count only if no column fits those before it. */
  const char *names;
  RoleType type;
  bool required;
  const char *setting; /* the key or option that names the column, if there is one */
  /* Its value: a name, a position from 1, or "none". NULL and "auto" name nothing. */
  const char *chosen;
  bool shared_setting;  /* it serves other tables too, so this one may lack the chosen column */
  bool verbatim;        /* a leading apostrophe is never a guard; see table_unguarded */
  const char *yes, *no; /* a flag's further codes, space-separated */
  /* Optional: whether a column of the usual name is known to hold something else. */
  bool (*is_other)(const Table *table, int column);
} Role;

typedef enum {
  HEADER_ALWAYS,  /* the first full row */
  HEADER_IF_TEXT, /* the first full row, unless it is like those below */
  HEADER_NEVER
} HeaderRule;

struct Table {
  char *path;
  char separator; /* ' ' for runs of blanks */
  int rows, columns;
  const char **header; /* NULL for a table without one */
  int *column_of;      /* for each role; -1 if the table has no such column */
  /* private */
  Role *roles;
  int role_count;
  GString *dropped;
  bool guards_removed;
  char *text;      /* cut into cells */
  uint32_t *cells; /* offsets into that */
  struct RowSpan *spans;
};

/* This is enough for a table whose columns have no fixed roles. */
Status table_parse(const char *path, const char *text, HeaderRule rule, Table **table);
/* For a kind of table that may have a separator of its own, besides the usual ones. */
Status table_parse_with(const char *path, const char *text, HeaderRule rule, char rare_separator,
                        Table **table);
/* Finds the column of each role. Without a header, columns are told by their type and order. */
Status table_assign(Table *table, const Role *roles, int role_count);
/* Parses and assigns. */
Status table_load(const char *path, const char *text, HeaderRule rule, const Role *roles,
                  int role_count, Table **table);
/* A table that no file holds. `cells` has the texts of the header and then of each row. */
Table *table_from_cells(const char *path, int columns, const GPtrArray *cells);
void table_destroy(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_destroy)

static inline bool table_has(const Table *table, int role) { return table->column_of[role] >= 0; }
/* A role's cell; "" if the table has no such column. */
const char *table_text(const Table *table, int row, int role);
/* A role's numbers or flags, NaN where missing; NULL if the table has no such column. */
Status table_values(const Table *table, int role, double **values);
/* Removes the marked rows, and keeps their count with `reason` for the reading. */
void table_drop(Table *table, const bool *marked, const char *reason);
/* Adds to that count rows that never entered the table. */
void table_note_left_out(Table *table, int rows, const char *reason);
/* Those counts, as in "1 comment, 3 errors"; NULL if no row was left out. */
const char *table_left_out(const Table *table);
/* The reading used: "words from 'Item', times from 'RT'; rows left out: 3 errors". */
char *table_reading(const Table *table);

/* Trimmed; "" past the end of a short row. */
const char *table_cell(const Table *table, int row, int column);
/* A cell that names an item, without the apostrophe that guards '-a in CSV. In a table
   of runs that percept exported, every cell has lost it already. */
const char *table_unguarded(const Table *table, const char *cell);
/* Whether a cell is R's mark for a missing value, which unlike the text "NA" has no quotes. */
bool table_cell_is_na(const Table *table, int row, int column);
int table_line(const Table *table, int row);
/* The header's names or, without one, the cells of the first row, for a message. */
char *table_outline(const Table *table);
/* Appends "'RT'" or, for a column without a name, "column 3". */
void table_append_name(GString *text, const Table *table, int column);
/* Whether a column has one of `names`, which are written as in a Role. */
bool table_is_named(const Table *table, int column, const char *names);
/* The first column that has one of them, or -1. */
int table_first_named(const Table *table, const char *names);
static inline bool table_has_named(const Table *table, const char *names) {
  return table_first_named(table, names) >= 0;
}
/* The column that a user named, or gave by its position, under `setting`. */
Status table_column(const Table *table, const char *name, const char *setting, int *column);
/* Whether the column that a role has is the one that the user chose. */
bool table_took_choice(const Table *table, int role);

/* A column's numbers, NaN where empty or NA. One convention for commas and points must explain the
   whole column; where two do, such as 1,234 beside 987, the error says so. */
Status table_numbers(const Table *table, int column, double **values);
/* Whether most of a column's cells that are not missing are numbers. */
bool table_holds_numbers(const Table *table, int column);
/* Whether a column counts the rows, from 0 or 1. */
bool table_counts_rows(const Table *table, int column);
/* Reads a number by itself, taking a lone comma or point for the decimal mark. */
bool table_to_number(const char *text, double *value);
bool table_is_number(const char *text);
bool table_is_missing(const char *text);
/* Neither empty, nor a number, nor a mark for a missing one. */
bool table_is_text(const char *text);
