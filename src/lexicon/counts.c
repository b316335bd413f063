#include "lexicon/counts.h"

#include <math.h>

/* Whole numbers that run from 0 or 1 to about the number of rows, and are seldom tied. */
static bool look_like_ranks(const double *values, int rows) {
  g_autofree bool *seen = g_new0(bool, rows + 1);
  int distinct = 0;
  for (int row = 0; row < rows; row++) {
    if (!(values[row] >= 0 && values[row] <= rows) || values[row] != floor(values[row]))
      return false;
    distinct += !seen[(int)values[row]];
    seen[(int)values[row]] = true;
  }
  return rows > 2 && 4 * distinct > 3 * rows;
}

Status frequencies_of_role(const Table *table, int role, double **read, bool *only_order) {
  *only_order = false;
  TRY(table_values(table, role, read));
  double *values = *read;
  if (!values) return PERCEPT_OK;
  const int column = table->column_of[role];
  const bool ranks = table_is_named(table, column, RANK_NAMES);
  const bool decimal_logs = !ranks && table_is_named(table, column, LOG_COUNT_NAMES);
  *only_order = ranks || (!decimal_logs && table_is_named(table, column, OTHER_LOG_NAMES));
  REQUIRE(table->header || table_took_choice(table, role) || !look_like_ranks(values, table->rows),
          "%s: the numbers could be ranks or counts; add a header that calls them rank or count",
          table->path);
  for (int row = 0; row < table->rows; row++) {
    if (ranks) values[row] = -values[row];
    if (decimal_logs) values[row] = pow(10, values[row]);
    REQUIRE(*only_order || (!(values[row] < 0) && !isinf(values[row])),
            "%s:%d: the count '%s' is %s", table->path, table_line(table, row),
            table_text(table, row, role), values[row] < 0 ? "negative" : "too large");
  }
  return PERCEPT_OK;
}

Status counts_parse(const char *path, const char *text, CountColumns columns, Counts **parsed) {
  const Role roles[] = {
      [COUNTS_ITEM] = {.meaning = "words or letters",
                       .names = WORD_NAMES "|" LETTER_NAMES "|" ENTRY_NAMES " label | -",
                       .required = true,
                       .setting = "word_column",
                       .chosen = columns.word,
                       .shared_setting = true},
      [COUNTS_VALUE] = {.meaning = "frequencies",
                        .names = FREQUENCY_NAMES,
                        .type = ROLE_NUMBER,
                        .required = true,
                        .setting = "frequency_column",
                        .chosen = columns.frequency}};
  Counts *counts = g_new0(Counts, 1);
  *parsed = counts;
  TRY(table_load(path, text, HEADER_IF_TEXT, roles, G_N_ELEMENTS(roles), &counts->table));
  TRY(frequencies_of_role(counts->table, COUNTS_VALUE, &counts->values, &counts->only_order));
  for (int row = 0; row < counts->table->rows; row++)
    if (isnan(counts->values[row])) counts->values[row] = counts->only_order ? -INFINITY : 0;
  return PERCEPT_OK;
}

void counts_destroy(Counts *counts) {
  if (!counts) return;
  table_destroy(counts->table);
  g_free(counts->values);
  g_free(counts);
}
