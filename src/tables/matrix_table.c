#include "tables/matrix_table.h"

#include <math.h>

typedef struct {
  const Table *table;
  LabelFinder find;
  const void *context;
  size_t count;
  int labels; /* the column */
  double *values;
} Reader;

/* Stores a column of values, whose second label is `label`, or else in the row's second cell. */
static Status read_column(const Reader *in, int column, const char *label) {
  const Table *table = in->table;
  g_autofree double *numbers = NULL;
  int first = 0, second = 0;
  TRY(table_numbers(table, column, &numbers));
  if (label) TRY_AT(in->find(label, in->context, &second), "%s: in the header, ", table->path);
  for (int row = 0; row < table->rows; row++) {
    const int line = table_line(table, row);
    const char *name = table_cell(table, row, in->labels);
    const char *other = label ? label : table_cell(table, row, 1);
    TRY_AT(in->find(name, in->context, &first), "%s:%d: ", table->path, line);
    if (!label) TRY_AT(in->find(other, in->context, &second), "%s:%d: ", table->path, line);
    if (first < 0 || second < 0 || isnan(numbers[row])) continue;
    double *value = &in->values[first * in->count + second];
    REQUIRE(isnan(*value), "%s:%d: the pair '%s', '%s' is duplicated", table->path, line, name,
            other);
    *value = numbers[row];
  }
  return PERCEPT_OK;
}

/* Text under a name that is no label. */
static bool holds_notes(const Reader *in, int column) {
  int index = -1;
  return !table_holds_numbers(in->table, column) &&
         (in->find(in->table->header[column], in->context, &index) != PERCEPT_OK || index < 0);
}

/* The first, unless that holds values and the last does not. */
static int label_column(const Table *table) {
  const char *first = table_cell(table, table->rows / 2, 0);
  const char *last = table_cell(table, table->rows / 2, table->columns - 1);
  return table_is_number(first) && table_is_text(last) ? table->columns - 1 : 0;
}

Status matrix_table_parse(const char *path, const char *text, int count, LabelFinder find,
                          const void *context, double **values) {
  g_autoptr(Table) table = NULL;
  TRY(table_parse(path, text, HEADER_ALWAYS, &table));
  REQUIRE(table->columns > 1, "%s: a matrix needs a column of labels and columns of values", path);
  const size_t pairs = (size_t)count * count;
  *values = g_new(double, pairs);
  const Reader in = {.table = table,
                     .find = find,
                     .context = context,
                     .count = count,
                     .labels = label_column(table),
                     .values = *values};
  for (size_t i = 0; i < pairs; i++) in.values[i] = NAN;
  const char *second = table_cell(table, 0, 1);
  if (table->columns == 3 && in.labels == 0 && table_is_text(second)) {
    REQUIRE(!table_is_number(table->header[2]), "%s: the three columns need a header", path);
    return read_column(&in, 2, NULL);
  }
  for (int column = 0; column < table->columns; column++)
    if (column != in.labels && !holds_notes(&in, column))
      TRY(read_column(&in, column, table->header[column]));
  return PERCEPT_OK;
}
