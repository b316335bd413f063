/* Lexicons with one entry a line. */
#include <math.h>

#include "base/table.h"
#include "base/text.h"
#include "lexicon/readers.h"

Status add_transcription(Lexicon *lexicon, const char *spelling, const char *transcription,
                         bool spaced, double frequency) {
  g_autofree char *copy = g_strdup(transcription);
  char *phones = text_trim(copy);
  const size_t length = strlen(phones);
  const bool enclosed = length > 2 && ((phones[0] == '/' && phones[length - 1] == '/') ||
                                       (phones[0] == '[' && phones[length - 1] == ']'));
  REQUIRE(enclosed || phones[0] != '/' || length < 2, "the transcription of '%s' has no closing /",
          spelling);
  if (enclosed) phones[length - 1] = '\0', phones++;
  char *alternative = enclosed ? strstr(phones, "/, /") : NULL;
  if (alternative) *alternative = '\0';
  g_autofree char *separated = spaced ? NULL : phones_separate(phones);
  TRY(lexicon_add(lexicon, spelling, spaced ? phones : separated, frequency, NULL));
  if (!alternative) return PERCEPT_OK;
  return add_transcription(lexicon, spelling, strstr(transcription, "/, /") + 3, spaced, frequency);
}

/* Words such as "#HASH-MARK" and ";SEMI-COLON" are entries. */
static bool is_comment(const char *line) {
  return strchr("#;", line[0]) && (!line[1] || strchr("#; \t", line[1]));
}

/* Removes the (2) of a variant, and TIMIT's ~v of a homograph. */
static char *plain_spelling(char *word) {
  char *mark = strrchr(word, '(');
  if (mark && mark > word && g_ascii_isdigit(mark[1]) &&
      g_str_equal(mark + 1 + strspn(mark + 1, "0123456789"), ")"))
    *mark = '\0';
  mark = strchr(word, '~');
  if (mark && mark > word && g_ascii_islower(mark[1])) *mark = '\0';
  return word;
}

typedef struct {
  char *spelling, *phones;
  double frequency;
  int line;
} Row;

/* With tabs, numbers before the phones are an aligner's probabilities, and one after them a
   frequency. Without, only numbers with a decimal point are, since SAMPA has digits as phones. */
static Row split_row(char *line, int number) {
  Row row = {.frequency = NAN, .line = number};
  char *comment = strstr(line, " #");
  if (comment && (!comment[2] || comment[2] == ' ')) *comment = '\0';
  const bool tabs = strchr(line, '\t');
  row.spelling = plain_spelling(tabs ? text_trim(strsep(&line, "\t")) : text_token(&line));
  for (;;) {
    line = text_trim(line);
    char *end = line + strcspn(line, tabs ? "\t" : " ");
    const char separator = *end;
    *end = '\0';
    const bool probability = separator && (tabs || strchr(line, '.')) && table_is_number(line);
    *end = separator;
    if (!probability) break;
    line = end;
  }
  char *last = strrchr(line, '\t');
  double frequency = 0;
  if (last && text_to_number(last + 1, &frequency)) row.frequency = frequency, *last = '\0';
  row.phones = line;
  return row;
}

/* A first line with a long "phone" that no other entry has is a title. */
static bool is_title(const GArray *rows) {
  g_autofree char *copy = g_strdup(g_array_index(rows, Row, 0).phones);
  char *rest = copy;
  for (const char *phone = NULL; rows->len > 2 && (phone = text_token(&rest));) {
    bool elsewhere = strlen(phone) < 5 || !g_str_is_ascii(phone) || strchr(phone, '/');
    for (guint r = 1; r < rows->len && !elsewhere; r++)
      elsewhere = strstr(g_array_index(rows, Row, r).phones, phone);
    if (!elsewhere) return true;
  }
  return false;
}

Status read_dictionary(Lexicon *lexicon, const char *path, char *text) {
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
  guint with_spaces = 0, short_ascii = 0;
  for (Lines in = {.rest = text}; lines_next(&in);) {
    if (is_comment(in.line)) continue;
    const Row row = split_row(in.line, in.number);
    REQUIRE(rows->len < MOST_ENTRIES, "%s: more than the limit of %d entries", path, MOST_ENTRIES);
    g_array_append_val(rows, row);
    with_spaces += strcspn(row.phones, " \t") < strcspn(row.phones, ",");
    short_ascii += strlen(row.phones) <= 3 && g_ascii_isupper(row.phones[0]);
  }
  const bool spaced = 10 * (with_spaces + short_ascii) > rows->len;
  for (guint r = 0; r < rows->len; r++) {
    const Row *row = &g_array_index(rows, Row, r);
    if (r == 0 && spaced && is_title(rows)) {
      lexicon_leave_out(lexicon, "title lines");
      continue;
    }
    REQUIRE(row->phones[0], "%s:%d: '%s' has no phones", path, row->line, row->spelling);
    REQUIRE(spaced || !table_is_number(row->phones),
            "%s:%d: '%s' has a number where its phones should be", path, row->line, row->spelling);
    TRY_AT(add_transcription(lexicon, row->spelling, row->phones, spaced, row->frequency),
           "%s:%d: ", path, row->line);
  }
  return PERCEPT_OK;
}

Status read_word_list(Lexicon *lexicon, const char *path, char *text) {
  for (Lines in = {.rest = text}; lines_next(&in);) {
    if (is_comment(in.line)) continue;
    if (strpbrk(in.line, " \t")) {
      lexicon_leave_out(lexicon, "lines with several words");
      continue;
    }
    g_autofree char *phones = phones_separate(in.line);
    TRY_AT(lexicon_add(lexicon, in.line, phones, NAN, NULL), "%s:%d: ", path, in.number);
  }
  return PERCEPT_OK;
}

bool looks_like_word_list(const char *start) {
  g_autofree char *copy = g_strdup(start);
  int single = 0, several = 0;
  for (Lines in = {.rest = copy}; lines_next(&in);)
    if (!is_comment(in.line)) ++*(strpbrk(in.line, " \t") ? &several : &single);
  return single > 2 * several;
}
