/* Lexicons from spreadsheets. */
#include <math.h>

#include "lexicon/counts.h"
#include "lexicon/readers.h"

#define PHONE_COLUMNS                                                                              \
  "phones phonemes pronunciation transcription phonology phon pron ipa arpabet phonetic sampa"

static bool has_named_columns(const Table *table) {
  return table_find(table, WORD_COLUMNS) >= 0 && table_find(table, PHONE_COLUMNS) >= 0;
}

bool looks_like_lexicon_table(const char *start) {
  g_autoptr(Table) table = NULL;
  (void)table_parse("", start, HEADER_ALWAYS, &table); /* reading the whole file reports faults */
  if (!table->header || g_str_has_prefix(start, ";;; ") || g_str_has_prefix(start, "; "))
    return false;
  return has_named_columns(table) || (table->columns > 1 && strchr(",;", table->separator));
}

Status read_lexicon_table(Lexicon *lexicon, const char *path, char *text) {
  g_autoptr(Table) table = NULL;
  const Status headed = table_parse(path, text, HEADER_ALWAYS, &table);
  int words = 0, phones = 1;
  if (table->header &&
      (table->columns > 2 || table_find(table, WORD_COLUMNS " " PHONE_COLUMNS) >= 0)) {
    TRY(headed);
    TRY(table_require(table, NULL, WORD_COLUMNS, "words", &words));
    TRY(table_require(table, NULL, PHONE_COLUMNS, "phones", &phones));
  } else {
    g_clear_pointer(&table, table_destroy);
    TRY(table_parse(path, text, HEADER_NEVER, &table));
  }
  g_autofree double *frequencies = NULL;
  const int counts = table_find(table, FREQUENCY_COLUMNS);
  if (counts >= 0) TRY(table_numbers(table, counts, &frequencies));
  int with_spaces = 0;
  for (int row = 0; row < table->rows; row++)
    with_spaces += strchr(table_cell(table, row, phones), ' ') != NULL;
  for (int row = 0; row < table->rows; row++) {
    const char *spelling = table_cell(table, row, words), *sounds = table_cell(table, row, phones);
    REQUIRE(spelling[0], "%s:%d: this row has no word", path, table_line(table, row));
    TRY_AT(add_transcription(lexicon, spelling, sounds, 10 * with_spaces > table->rows,
                             frequencies ? frequencies[row] : NAN),
           "%s:%d: ", path, table_line(table, row));
  }
  return PERCEPT_OK;
}
