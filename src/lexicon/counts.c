#include "lexicon/counts.h"

#include <math.h>

/* Whole numbers that are seldom tied, and either rise down the table or stay within its length. A
   few counts may rise by chance, so in a short table ranks must start at the top. */
static bool look_like_ranks(const double *values, int rows) {
  g_autofree bool *seen = g_new0(bool, rows + 1);
  int distinct = 0, rises = 0;
  enum { TOO_MANY_FOR_CHANCE = 6 };
  bool within = true, rising = rows >= TOO_MANY_FOR_CHANCE || (rows && values[0] <= 1);
  for (int row = 0; row < rows; row++) {
    if (!(values[row] >= 0) || values[row] != floor(values[row])) return false;
    rises += !row || values[row] > values[row - 1];
    rising &= !row || values[row] >= values[row - 1];
    within &= values[row] <= rows;
    if (!within) continue;
    distinct += !seen[(int)values[row]];
    seen[(int)values[row]] = true;
  }
  return rows > 2 && ((within && 4 * distinct > 3 * rows) || (rising && 4 * rises > 3 * rows));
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
  REQUIRE(
      table->header || table_took_choice(table, role) || !look_like_ranks(values, table->rows),
      "%s: the numbers could be ranks or counts; add a header that calls them rank or count, or "
      "give the position of the counts as frequency_column",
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

/* A bare list is in order of frequency, unless it is in that of the alphabet. */
static Status read_list(const char *path, const char *text, const Role *item, Counts *counts) {
  if (!table_is_named(counts->table, 0, item->names)) {
    g_clear_pointer(&counts->table, table_destroy);
    TRY(table_parse(path, text, HEADER_NEVER, &counts->table));
  }
  const Table *table = counts->table;
  TRY(table_assign(counts->table, item, 1));
  counts->only_order = true;
  counts->values = g_new0(double, table->rows);
  int ascending = 0;
  for (int row = 1; row < table->rows; row++) {
    counts->values[row] = -row;
    ascending += g_ascii_strcasecmp(table_cell(table, row - 1, 0), table_cell(table, row, 0)) <= 0;
  }
  REQUIRE(ascending < 0.9 * (table->rows - 1),
          "%s: the list has no counts, and its order is alphabetical, so it ranks nothing", path);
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
  TRY(table_parse(path, text, HEADER_IF_TEXT, &counts->table));
  if (counts->table->columns == 1) return read_list(path, text, &roles[COUNTS_ITEM], counts);
  TRY(table_assign(counts->table, roles, G_N_ELEMENTS(roles)));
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
