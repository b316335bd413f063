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
  char *spelling, *phones, *more;
  double frequency;
  int line;
} Row;

/* Spreadsheets may put a cell in quotes. */
static char *unquoted(char *cell) {
  cell = text_trim(cell);
  const size_t length = strlen(cell);
  if (length < 3 || cell[0] != '"' || cell[length - 1] != '"') return cell;
  cell[length - 1] = '\0';
  return cell + 1;
}

/* Numbers before the phones are an aligner's probabilities, and one after them is a frequency.
   Further cells are more phones where each has one, and otherwise notes. */
static void split_at_tabs(char *line, Row *row) {
  row->spelling = unquoted(strsep(&line, "\t"));
  do row->phones = unquoted(strsep(&line, "\t"));
  while (line && (!row->phones[0] || table_is_number(row->phones)));
  double frequency = 0;
  if (line && text_to_number(unquoted(line), &frequency))
    row->frequency = frequency;
  else if (line)
    row->more = line;
}

/* Only numbers with a decimal point are probabilities, since SAMPA has digits as phones. */
static void split_at_spaces(char *line, Row *row) {
  row->spelling = text_token(&line);
  for (line = text_trim(line); g_ascii_isdigit(line[0]) && line[1] == '.'; line = text_trim(line))
    text_token(&line);
  row->phones = line;
}

static Row split_row(char *line, int number) {
  Row row = {.frequency = NAN, .line = number};
  char *comment = strstr(line, " #");
  if (comment && (!comment[2] || comment[2] == ' ')) *comment = '\0';
  (strchr(line, '\t') ? split_at_tabs : split_at_spaces)(line, &row);
  row.spelling = plain_spelling(row.spelling);
  return row;
}

/* A first line with no phones, or with a long "phone" that no other entry has, is a title. */
static bool is_title(const GArray *rows) {
  g_autofree char *copy = g_strdup(g_array_index(rows, Row, 0).phones);
  char *rest = copy;
  if (!copy[0]) return true;
  for (const char *phone = NULL; rows->len > 2 && (phone = text_token(&rest));) {
    bool elsewhere = strlen(phone) < 5 || !g_str_is_ascii(phone) || strchr(phone, '/');
    for (guint r = 1; r < rows->len && !elsewhere; r++)
      elsewhere = strstr(g_array_index(rows, Row, r).phones, phone);
    if (!elsewhere) return true;
  }
  return false;
}

/* Decides from the whole file how its phones are written. */
typedef struct {
  guint spaced, short_labels, spaced_spellings;
} Habits;

static Status add_row(Lexicon *lexicon, const Row *row, Habits habits, guint rows) {
  const bool in_cells = row->more && 10 * habits.spaced <= rows;
  const bool spaced = in_cells || 10 * (habits.spaced + habits.short_labels) > rows;
  REQUIRE(row->phones[0], "'%s' has no phones", row->spelling);
  REQUIRE(spaced || !table_is_number(row->phones), "'%s' has a number where its phones should be",
          row->spelling);
  REQUIRE(spaced || 2 * habits.spaced_spellings <= rows,
          "the phones seem to come before the word; swap the columns, or head them 'phones' and "
          "'word'");
  g_autofree char *joined = in_cells ? g_strconcat(row->phones, " ", row->more, NULL) : NULL;
  return add_transcription(lexicon, row->spelling, joined ? joined : row->phones, spaced,
                           row->frequency);
}

Status read_dictionary(Lexicon *lexicon, const char *path, char *text) {
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
  Habits habits = {0};
  for (Lines in = lines_of(text); lines_next(&in);) {
    if (is_comment(in.line)) continue;
    REQUIRE(in.line == text || in.line[-1] != '\t' || strchr(in.line, '\t'),
            "%s:%d: this row has no word", path, in.number);
    REQUIRE(rows->len < MOST_ENTRIES, "%s: more than the limit of %d entries", path, MOST_ENTRIES);
    const Row row = split_row(in.line, in.number);
    g_array_append_val(rows, row);
    habits.spaced += strcspn(row.phones, " ") < strcspn(row.phones, ",");
    habits.short_labels += strlen(row.phones) <= 3 && g_ascii_isupper(row.phones[0]);
    habits.spaced_spellings += strchr(row.spelling, ' ') != NULL;
  }
  const guint titles = 10 * habits.spaced > rows->len && is_title(rows);
  if (titles) lexicon_leave_out(lexicon, "title lines");
  for (guint r = titles; r < rows->len; r++)
    TRY_AT(add_row(lexicon, &g_array_index(rows, Row, r), habits, rows->len), "%s:%d: ", path,
           g_array_index(rows, Row, r).line);
  return PERCEPT_OK;
}

Status read_word_list(Lexicon *lexicon, const char *path, char *text) {
  for (Lines in = lines_of(text); lines_next(&in);) {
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
  for (Lines in = lines_of(copy); lines_next(&in);)
    if (!is_comment(in.line)) ++*(strpbrk(in.line, " \t") ? &several : &single);
  return single > 2 * several;
}
