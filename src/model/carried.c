#include "model/carried.h"

#include <math.h>

#include "base/text.h"

static bool is_among(int column, const int *list, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (list[i] == column) return true;
  return false;
}

/* The values of a column of numbers that has commas; otherwise NULL. */
static double *numbers_with_commas(const Table *table, int column) {
  bool commas = false;
  for (int row = 0; row < table->rows && !commas; row++)
    commas = strchr(table_cell(table, row, column), ',');
  g_autofree double *numbers = NULL;
  return commas && table_numbers(table, column, &numbers) == PERCEPT_OK ? g_steal_pointer(&numbers)
                                                                        : NULL;
}

/* With a decimal point and no marks between thousands; as it was written, as far as that goes. */
static char *plain_number(const char *cell, double number) {
  g_autofree char *pointed = g_strdelimit(g_strdup(cell), ",", '.');
  double read = NAN;
  const bool same = table_to_number(pointed, &read) && read == number;
  return same || isnan(number) ? g_steal_pointer(&pointed) : text_from_number(number);
}

/* The first row with a number such as 1.200, if no number in the column tells what its point is. */
static int doubtful_point(const Table *table, int column) {
  int doubtful = -1;
  for (int row = table->rows - 1; row >= 0; row--) {
    const char *cell = table_cell(table, row, column), *point = strrchr(cell, '.');
    if (!point || table_is_missing(cell)) continue;
    if (strlen(point) != strlen(".000") || cell[0] == '0' || !table_is_number(cell)) return -1;
    doubtful = row;
  }
  return doubtful;
}

static Status add_rows(Assets *assets, const char *name, const Table *table, const int *kept,
                       int columns) {
  g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
  bool commas = false;
  for (int c = 0; c < columns; c++) {
    g_ptr_array_add(numbers, numbers_with_commas(table, kept[c]));
    commas |= numbers->pdata[c] != NULL;
    if (numbers->pdata[c])
      assets_note(assets, "Trials %s: '%s' is read as numbers, which come back without commas.",
                  name, table->header[kept[c]]);
  }
  for (int c = 0; commas && table->separator != ',' && c < columns; c++) {
    const int row = numbers->pdata[c] ? -1 : doubtful_point(table, kept[c]);
    REQUIRE(row < 0,
            "%s:%d: other columns have commas, so the point of '%s' could mark thousands; write "
            "the table without thousands marks, or with decimal points",
            table->path, table_line(table, row), table_cell(table, row, kept[c]));
  }
  for (int row = 0; row < table->rows; row++)
    for (int c = 0; c < columns; c++) {
      const char *cell = table_cell(table, row, kept[c]);
      const double *values = numbers->pdata[c];
      g_autofree char *number = values ? plain_number(cell, values[row]) : NULL;
      bundle_add_text(assets_tables(assets), "trial_cell", number ? number : cell);
    }
  return PERCEPT_OK;
}

Status carried_add(Assets *assets, const char *name, const Table *table, const int *left_out,
                   size_t left_out_count) {
  Bundle *tables = assets_tables(assets);
  g_autofree const char **names = bundle_texts(tables, "trial_table", NULL);
  if (g_strv_contains(names, name)) return PERCEPT_OK;
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree int *kept = g_new(int, table->columns);
  int columns = 0;
  for (int c = 0; c < table->columns; c++) {
    if (!table->header[c][0] || is_among(c, left_out, left_out_count)) continue;
    REQUIRE(g_hash_table_add(seen, (char *)table->header[c]),
            "%s: two columns are called '%s'; rename one", table->path, table->header[c]);
    kept[columns++] = c;
  }
  bundle_add_text(tables, "trial_table", name);
  bundle_add_int(tables, "trial_table_columns", columns);
  bundle_add_int(tables, "trial_table_rows", table->rows);
  for (int c = 0; c < columns; c++) bundle_add_text(tables, "trial_cell", table->header[kept[c]]);
  return add_rows(assets, name, table, kept, columns);
}

Carried carried_find(const Bundle *tables, const char *name) {
  size_t count = 0, cells = 0, first = 0;
  g_autofree const char **names = bundle_texts(tables, "trial_table", &count);
  g_autofree const char **texts = bundle_texts(tables, "trial_cell", &cells);
  const int *columns = bundle_get(tables, "trial_table_columns", NULL);
  const int *rows = bundle_get(tables, "trial_table_rows", NULL);
  count = MIN(count, bundle_count(tables, "trial_table_columns", sizeof(int)));
  count = MIN(count, bundle_count(tables, "trial_table_rows", sizeof(int)));
  for (size_t t = 0; t < count && columns[t] >= 0 && rows[t] >= 0; t++) {
    const size_t end = first + ((size_t)rows[t] + 1) * columns[t];
    if (end <= cells && g_str_equal(names[t], name)) {
      Carried found = {.rows = rows[t], .columns = columns[t], .header = texts + first};
      found.cells = found.header + found.columns;
      found.texts = g_steal_pointer(&texts);
      return found;
    }
    first = end;
  }
  return (Carried){0};
}

void carried_clear(Carried *carried) {
  g_free(carried->texts);
  *carried = (Carried){0};
}

const char *carried_cell(const Carried *carried, int trial, int column) {
  if (trial < 1 || trial > carried->rows) return "";
  return carried->cells[(size_t)(trial - 1) * carried->columns + column];
}
