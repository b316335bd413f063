/* Lexicons from spreadsheets and databases. */
#include <math.h>

#include "lexicon/counts.h"
#include "lexicon/readers.h"

#define PHONE_NAMES                                                                                \
  "phones phonemes pronunciation pronunciations transcription phonology phon phono pron ipa "      \
  "arpabet phonetic phonetics sampa xsampa disc aussprache lautschrift lautung prononciation "     \
  "phonétique "                                                                                   \
  "| trans sounds segments *ipa ipa* *transcription *pronunciation"

enum { WORD, PHONES, FREQUENCY, ROLES };

static int count_named(const Table *table, const char *names) {
  int count = 0;
  for (int c = 0; c < table->columns; c++) count += table_is_named(table, c, names);
  return count;
}

static bool is_plain_name(const char *cell) {
  size_t length = 0;
  while (g_ascii_isalpha(cell[length]) || cell[length] == '_') length++;
  return length >= 4 && !cell[length];
}

/* A header cannot be told by being text, as the entries are too, and "word" may be the first entry.
   It is one if it names the phones, has a name above numbers, or has "word" beside another name. */
static bool has_header(const Table *table) {
  if (!table->header || table->columns < 2) return false;
  for (int c = 0; c < table->columns; c++) {
    if (table->separator != ' ' && table_is_text(table->header[c]) && table_holds_numbers(table, c))
      return c > 1 || table->columns > 2 || count_named(table, PHONE_NAMES);
    if (table_is_named(table, c, PHONE_NAMES) && (c > 0 || is_plain_name(table->header[1])))
      return true;
  }
  return count_named(table, WORD_NAMES " " ENTRY_NAMES) && is_plain_name(table->header[1]);
}

bool looks_like_lexicon_table(const char *start) {
  g_autoptr(Table) table = NULL;
  const Status status = table_parse_with("", start, HEADER_ALWAYS, CELEX_SEPARATOR, &table);
  if (!table->header || g_str_has_prefix(start, ";;; ") || g_str_has_prefix(start, "; "))
    return false;
  /* Rows of unequal length are a fault in a table, but between blanks they suggest a dictionary. */
  if (table->separator == ' ' || table->separator == '\t') {
    const bool even = table->separator == '\t' ? count_named(table, WORD_NAMES " " PHONE_NAMES) ||
                                                     !table_holds_numbers(table, 1)
                                               : count_named(table, PHONE_NAMES);
    return has_header(table) && even && (status == PERCEPT_OK || table->separator == '\t');
  }
  /* Commas in a dictionary part variants, and come after the word's first transcription. */
  int spaced = 0;
  for (int row = 0; row < table->rows; row++)
    spaced += strchr(table_cell(table, row, 0), ' ') != NULL;
  return table->columns > 1 && (has_header(table) || 2 * spaced <= table->rows);
}

/* The English Lexicon Project writes # for what it lacks, but in DISC that is a vowel. */
static bool lacks_phones(const Lexicon *lexicon, const char *cell) {
  return !cell[0] || text_listed("NA N/A #N/A NULL", cell) ||
         (g_str_equal(cell, "#") && !lexicon_is_disc(lexicon));
}

Status read_lexicon_table(Lexicon *lexicon, const char *path, char *text) {
  const LexiconOptions *options = &lexicon->options;
  /* A table that ranks the words has the frequencies, and frequency_column is about that. */
  const bool ranked_apart = options->ranking && value_is_file(options->ranking);
  Role roles[ROLES] = {[WORD] = {.meaning = "words",
                                 .names = WORD_NAMES "|" ENTRY_NAMES "| -",
                                 .required = true,
                                 .setting = "word_column",
                                 .chosen = options->word_column,
                                 .shared_setting = true},
                       [PHONES] = {.meaning = "phones",
                                   .names = PHONE_NAMES,
                                   .required = true,
                                   .setting = "phones_column",
                                   .chosen = options->phones_column,
                                   .verbatim = true},
                       [FREQUENCY] = {.meaning = "frequencies",
                                      .names = FREQUENCY_NAMES,
                                      .type = ROLE_NUMBER,
                                      .setting = "frequency_column",
                                      .chosen = ranked_apart ? "none" : options->frequency_column}};
  g_autoptr(Table) table = NULL;
  const Status headed = table_parse_with(path, text, HEADER_ALWAYS, CELEX_SEPARATOR, &table);
  const bool named = options->phones_column && !table_is_number(options->phones_column);
  if (named || has_header(table)) {
    TRY(headed);
  } else {
    g_clear_pointer(&table, table_destroy);
    TRY(table_parse_with(path, text, HEADER_NEVER, CELEX_SEPARATOR, &table));
    roles[FREQUENCY].required = table->columns == 3 && table_holds_numbers(table, 2);
    /* Naming the phones alone leaves the words in the first column of text. */
    if (options->phones_column && !options->word_column && table->columns > 2 &&
        !table_holds_numbers(table, 0) && !g_str_equal(options->phones_column, "1"))
      roles[WORD].chosen = "1";
  }
  TRY(table_assign(table, roles, ROLES));
  lexicon->took_word_column = table_took_choice(table, WORD);
  g_autofree double *frequencies = NULL;
  TRY(frequencies_of_role(table, FREQUENCY, options->repeats, &frequencies, &lexicon->only_order));
  g_autofree char *reading = table_reading(table);
  lexicon_remark(lexicon, "%s", reading);
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
  for (int r = 0; r < table->rows; r++) {
    const Row row = {.spelling = table_text(table, r, WORD),
                     .phones = table_text(table, r, PHONES),
                     .frequency = frequencies ? frequencies[r] : NAN,
                     .line = table_line(table, r)};
    REQUIRE(table->header || options->phones_column || !table_cell(table, r, table->columns)[0],
            "%s:%d: this row has more cells than the others; quote a cell that has a '%c'", path,
            row.line, table->separator);
    if (!row.spelling[0])
      lexicon_leave_out(lexicon, "rows without a word");
    else if (lacks_phones(lexicon, row.phones))
      lexicon_leave_out(lexicon, "words without phones");
    else
      g_array_append_val(rows, row);
  }
  return add_transcriptions(lexicon, path, rows);
}
