#include "model/carried.h"

static bool is_among(int column, const int *list, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (list[i] == column) return true;
  return false;
}

static bool is_blank(const Table *table, int column) {
  for (int row = 0; row < table->rows; row++)
    if (table_cell(table, row, column)[0]) return false;
  return true;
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
    if (is_among(c, left_out, left_out_count)) continue;
    if (!table->header[c][0]) {
      if (!is_blank(table, c) && !table_counts_rows(table, c))
        assets_note(assets, "Trials %s: column %d has no name, so it does not come back.", name,
                    c + 1);
      continue;
    }
    REQUIRE(g_hash_table_add(seen, (char *)table->header[c]),
            "%s: two columns are called '%s'; rename one", table->path, table->header[c]);
    kept[columns++] = c;
  }
  bundle_add_text(tables, "trial_table", name);
  bundle_add_int(tables, "trial_table_columns", columns);
  bundle_add_int(tables, "trial_table_rows", table->rows);
  for (int c = 0; c < columns; c++) bundle_add_text(tables, "trial_cell", table->header[kept[c]]);
  for (int row = 0; row < table->rows; row++)
    for (int c = 0; c < columns; c++)
      bundle_add_text(tables, "trial_cell", table_cell(table, row, kept[c]));
  return PERCEPT_OK;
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
