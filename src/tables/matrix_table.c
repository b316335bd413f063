#include "tables/matrix_table.h"

#include <math.h>

#include "base/text_index.h"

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
  REQUIRE(!label || label[0], "%s: column %d has values but no label", table->path, column + 1);
  if (label) TRY_AT(in->find(label, in->context, &second), "%s: in the header, ", table->path);
  for (int row = 0; row < table->rows; row++) {
    const int line = table_line(table, row);
    const char *name = table_unguarded(table, table_cell(table, row, in->labels));
    const char *other = label ? label : table_unguarded(table, table_cell(table, row, 1));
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

static const char *top_label(const Table *table, int column) {
  return table_unguarded(table, table->header[column]);
}

/* Text under a name that is no label. */
static bool holds_notes(const Reader *in, int column) {
  int index = -1;
  return !table_holds_numbers(in->table, column) &&
         (in->find(top_label(in->table, column), in->context, &index) != PERCEPT_OK || index < 0);
}

/* The first, unless that holds values and the last does not. */
static int label_column(const Table *table) {
  const char *first = table_cell(table, table->rows / 2, 0);
  const char *last = table_cell(table, table->rows / 2, table->columns - 1);
  return table_is_number(first) && table_is_text(last) ? table->columns - 1 : 0;
}

/* Whether the cells along the top, or down the side, are values. Labels may be digits too, but then
   they are whole numbers, of which some are known and none is repeated. */
static bool lacks_labels(const Reader *in, bool along_top) {
  const Table *table = in->table;
  g_autoptr(TextIndex) seen = text_index_create();
  bool any_known = false, any_value = false;
  int numbers = 0;
  for (int i = 0; i < (along_top ? table->columns : table->rows); i++) {
    const char *cell = along_top ? table->header[i] : table_cell(table, i, in->labels);
    if (table_is_missing(cell) || (along_top && i == in->labels)) continue;
    if (!table_is_number(cell)) return false;
    int index = -1;
    const bool known = in->find(cell, in->context, &index) == PERCEPT_OK && index >= 0;
    any_known |= known;
    any_value |= text_index_add(seen, cell) < numbers || (!known && strpbrk(cell, ".,"));
    numbers++;
  }
  return numbers && (any_value || !any_known);
}

static Status check_labels(const Reader *in) {
  const bool top = lacks_labels(in, true), side = lacks_labels(in, false);
  const char *where = !top ? " down the left" : !side ? " along the top" : "";
  REQUIRE(!top && !side,
          "%s: the matrix has no labels%s; name its columns in the first row, and its rows in the "
          "first column",
          in->table->path, where);
  return PERCEPT_OK;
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
  TRY(check_labels(&in));
  for (int column = 0; column < table->columns; column++)
    if (column != in.labels && !holds_notes(&in, column))
      TRY(read_column(&in, column, top_label(table, column)));
  return PERCEPT_OK;
}
