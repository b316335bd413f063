#include "lexicon/counts.h"

#include <math.h>

enum { SAMPLE_ROWS = 50 };

static bool mostly_numbers(const Table *table, int column) {
  const int sample = MIN(table->rows, SAMPLE_ROWS);
  int numbers = 0;
  for (int row = 0; row < sample; row++) numbers += table_is_number(table_cell(table, row, column));
  return 2 * numbers > sample;
}

/* The columns with known names, or else the first of text and the only one of numbers. */
static Status find_columns(const Table *table, int *items, int *values) {
  *items = table_find(table, "letter letters lettre buchstabe character char " WORD_COLUMNS);
  *values = table_find(table, FREQUENCY_COLUMNS);
  int numeric = 0, last = -1;
  for (int c = 0; c < table->columns; c++) {
    if (mostly_numbers(table, c))
      numeric++, last = c;
    else if (*items < 0)
      *items = c;
  }
  if (*values < 0 && numeric == 1) *values = last;
  REQUIRE(*items >= 0, "%s: there is no column of words or letters", table->path);
  return *values >= 0 ? PERCEPT_OK
                      : table_require(table, NULL, "frequency count", "counts", values);
}

Status counts_parse(const char *path, const char *text, Counts **parsed) {
  Counts *counts = *parsed = g_new0(Counts, 1);
  int items = 0, values = 0;
  TRY(table_parse(path, text, HEADER_IF_TEXT, &counts->table));
  const Table *table = counts->table;
  TRY(find_columns(table, &items, &values));
  TRY(table_numbers(table, values, &counts->values));
  counts->rows = table->rows;
  counts->items = g_new(const char *, table->rows);
  for (int row = 0; row < table->rows; row++) {
    counts->items[row] = table_cell(table, row, items);
    if (isnan(counts->values[row])) counts->values[row] = 0;
    REQUIRE(counts->values[row] >= 0, "%s:%d: the count of '%s' is negative", path,
            table_line(table, row), counts->items[row]);
  }
  return PERCEPT_OK;
}

void counts_destroy(Counts *counts) {
  if (!counts) return;
  table_destroy(counts->table);
  g_free(counts->items);
  g_free(counts->values);
  g_free(counts);
}
