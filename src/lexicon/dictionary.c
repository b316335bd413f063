/* Lexicons with one entry a line. */
#include <math.h>

#include "lexicon/readers.h"
#include "tables/table.h"

/* Words such as "#HASH-MARK" and ";SEMI-COLON" are entries. */
static bool is_comment(const char *line) {
  return strchr("#;", line[0]) && (!line[1] || strchr("#; \t", line[1]));
}

/* Below the first entry, a word such as "#" or "##ing" is an entry too, if a tab follows it. */
static bool is_marked_entry(const char *line) { return line[strcspn(line, " \t")] == '\t'; }

/* Whether a line starts with an empty cell, or with blanks and then ARPAbet. Where the entries
   above are indented too, only a line without a second cell can be told to lack its word. */
static bool has_lost_word(const char *line, int indent, bool others_are_flush) {
  if (indent == '\t') return others_are_flush || !strchr(line, '\t');
  if (indent != ' ' || !others_are_flush || strchr(line, '\t')) return false;
  g_autofree char *first = g_strndup(line, strcspn(line, " "));
  return phone_is_arpabet(first);
}

/* Spreadsheets may put a cell in quotes. */
static char *unquoted(char *cell) {
  cell = text_trim(cell);
  const size_t length = strlen(cell);
  if (length < 3 || cell[0] != '"' || cell[length - 1] != '"') return cell;
  cell[length - 1] = '\0';
  return cell + 1;
}

/* What the lines of a file have besides a word and its phones. */
typedef struct {
  guint numbered;          /* lines with a number before the phones */
  bool probabilities;      /* one of those numbers is more than a single digit */
  guint spaced;            /* lines whose phones have spaces between them */
  guint further;           /* lines with cells after the phones */
  guint further_spaced;    /* of those, the ones in which such a cell has a space */
  guint further_syllables; /* and the ones whose first cell is too long to be one phone */
  int further_line;        /* the first of them */
  bool wide_gap;           /* two spaces follow each word, so one space may lie within it */
} LineForms;

/* The length of a number, and the blanks after it, that starts `fields` and does not end them. */
static size_t leading_number(const char *fields) {
  if (!g_ascii_isdigit(fields[0]) && fields[0] != '.' && fields[0] != '-') return 0;
  const size_t length = strcspn(fields, " \t");
  if (!fields[length]) return 0;
  g_autofree char *field = g_strndup(fields, length);
  return table_is_number(field) ? length + strspn(fields + length, " \t") : 0;
}

/* HTK puts the word's output symbol in brackets before the phones. */
static char *after_output_symbol(char *fields) {
  if (fields[0] != '[') return fields;
  const size_t length = strcspn(fields, " \t");
  char *next = fields + length + strspn(fields + length, " \t");
  const bool symbol =
      fields[length - 1] == ']' && *next && *next != '[' &&
      !(fields[length] == '\t' && leading_number(next) == 0 && table_is_number(next));
  return symbol ? next : fields;
}

static void cut_comment(char *line) {
  if (!strchr(line, '#')) return;
  char *comment = strstr(line, strstr(line, "\t#") ? "\t#" : " #");
  if (comment && (comment[2] == ' ' || (!comment[2] && *comment == ' '))) *comment = '\0';
}

/* Cuts off the word. All the rest of the line stands as the row's phones, until split_cells. */
static Row split_line(char *line, int number, LineForms *forms) {
  cut_comment(line);
  Row row = {.frequency = NAN, .line = number};
  char *gap = forms->wide_gap && !strchr(line, '\t') ? strstr(line, "  ") : NULL;
  if (gap) *gap = '\t';
  row.spelling = unquoted(strchr(line, '\t') ? strsep(&line, "\t") : text_token(&line));
  row.phones = after_output_symbol(text_trim(line));
  const bool numbered = leading_number(row.phones);
  forms->numbered += numbered;
  forms->probabilities |= numbered && strcspn(row.phones, " \t") > 1 && row.phones[1] != ',';
  return row;
}

/* Counters and probabilities stand before the phones. SAMPA has digits as phones, so a digit is a
   counter only in a cell of its own, or where every line starts with a number. */
static char *after_numbers(char *fields, const LineForms *forms, guint lines) {
  bool counter = 10 * forms->numbered >= 9 * lines;
  for (size_t length = leading_number(fields); length; length = leading_number(fields)) {
    const bool digit = fields[1] == ' ';
    if (digit && !counter && !(forms->probabilities && strchr("01", fields[0]))) break;
    fields += length;
    counter = false;
  }
  return fields;
}

/* Cuts off the cells after the phones and gives them, unless they are a frequency. */
static char *split_cells(Row *row, char *fields, LineForms *forms) {
  row->phones = unquoted(strsep(&fields, "\t"));
  forms->spaced += strchr(row->phones, ' ') != NULL;
  if (!fields) return NULL;
  fields = unquoted(fields);
  if (table_to_number(fields, &row->frequency)) return NULL;
  row->frequency = NAN;
  if (!forms->further++) forms->further_line = row->line;
  forms->further_spaced += strchr(fields, ' ') != NULL;
  forms->further_syllables += is_syllable(row->phones) || strlen(row->phones) > 6;
  return fields;
}

/* HTK ends pronunciations with a pause. */
static void cut_pause(char *phones) {
  char *last = strrchr(phones, ' ');
  if (last && last[1] == 's' && text_listed("sp sil", last + 1)) *last = '\0';
}

/* Decides what the cells after the first are. If every cell is short and has no spaces, each is a
   phone. If the first has spaced phones and the others have no spaces, those are notes. */
static Status join_cells(Lexicon *lexicon, const char *path, GArray *rows, char *const *further,
                         const LineForms *forms) {
  if (!forms->further) return PERCEPT_OK;
  const bool notes = 2 * forms->spaced >= rows->len && 2 * forms->further_spaced < rows->len;
  const bool phones =
      !forms->spaced && !forms->further_spaced && 4 * forms->further_syllables < forms->further;
  REQUIRE(notes || phones || 10 * forms->further < rows->len,
          "%s:%d: more than one column could hold the phones; name it with phones_column, by its "
          "position",
          path, forms->further_line);
  lexicon_remark(lexicon, phones ? "each cell is a phone" : "cells after the phones are ignored");
  for (guint r = 0; phones && r < rows->len; r++) {
    Row *row = &g_array_index(rows, Row, r);
    g_autofree char *joined = g_strjoin(" ", row->phones, further[r], NULL);
    row->phones = g_string_chunk_insert(lexicon->strings, g_strdelimit(joined, "\t", ' '));
  }
  return PERCEPT_OK;
}

static bool has_wide_gaps(const char *text) {
  g_autofree char *sample = g_strndup(text, SAMPLE_BYTES);
  int balance = 0;
  for (Lines in = lines_of(sample); lines_next(&in);)
    if (!is_comment(in.line))
      balance += g_str_has_prefix(in.line + strcspn(in.line, " "), "  ") ? 1 : -1;
  return balance > 0;
}

Status read_dictionary(Lexicon *lexicon, const char *path, char *text) {
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
  LineForms forms = {.wide_gap = has_wide_gaps(text)};
  bool first = true, flush = false;
  for (Lines in = lines_of(text); lines_next(&in);) {
    const int indent = in.line > text ? in.line[-1] : '\0';
    if (is_comment(in.line) && (!rows->len || !is_marked_entry(in.line))) {
      lexicon_leave_out(lexicon, "comment lines");
      continue;
    }
    if (has_lost_word(in.line, indent, flush)) {
      lexicon_leave_out(lexicon, "rows without a word");
      continue;
    }
    flush = !g_ascii_isspace(indent);
    REQUIRE(rows->len < MOST_ENTRIES, "%s: more than the limit of %d entries", path, MOST_ENTRIES);
    const Row row = split_line(in.line, in.number, &forms);
    REQUIRE(row.phones[0] || first, "%s:%d: '%s' has no phones", path, in.number, row.spelling);
    if (row.phones[0])
      g_array_append_val(rows, row);
    else
      lexicon_leave_out(lexicon, "title lines");
    first = false;
  }
  bool counted = false;
  g_autofree char **further = g_new0(char *, rows->len + 1);
  for (guint r = 0; r < rows->len; r++) {
    Row *row = &g_array_index(rows, Row, r);
    char *fields = after_numbers((char *)row->phones, &forms, rows->len);
    if (fields != row->phones) lexicon_remark(lexicon, "numbers before the phones are skipped");
    further[r] = split_cells(row, fields, &forms);
    if (!isnan(row->frequency) && !counted)
      lexicon_remark(lexicon, "a number after the phones is a frequency");
    counted |= !isnan(row->frequency);
    cut_pause((char *)row->phones);
  }
  TRY(join_cells(lexicon, path, rows, further, &forms));
  return add_transcriptions(lexicon, path, rows);
}

Status read_word_list(Lexicon *lexicon, const char *path, char *text) {
  for (Lines in = lines_of(text); lines_next(&in);) {
    if (is_comment(in.line)) {
      lexicon_leave_out(lexicon, "comment lines");
      continue;
    }
    if (in.number == 1 && text_listed("word words Word Words", in.line)) {
      lexicon_leave_out(lexicon, "title lines");
      continue;
    }
    if (strpbrk(in.line, " \t")) {
      lexicon_leave_out(lexicon, "lines with several words");
      continue;
    }
    g_autofree char *phones = phones_separate(in.line, NO_ASCII_MARKS);
    lexicon_draft(lexicon, (Row){.spelling = in.line,
                                 .phones = phones,
                                 .frequency = NAN,
                                 .path = path,
                                 .line = in.number});
  }
  return PERCEPT_OK;
}

Status rule_out_dictionary(const char *path, const char *text) {
  g_autofree char *copy = g_strdup(text);
  for (Lines in = lines_of(copy); lines_next(&in);) {
    if (is_comment(in.line)) continue;
    const bool has_cells = strchr(in.line, '\t');
    const char *word = text_token(&in.line);
    const char *first = text_token(&in.line);
    const char *second = text_token(&in.line);
    REQUIRE(!has_cells && !(second && phone_is_arpabet(first) && phone_is_arpabet(second)),
            "%s:%d: '%s' seems to have phones, but most words have none; give each its phones, or "
            "set lexicon_format to tisk to take letters for phones",
            path, in.number, word);
  }
  return PERCEPT_OK;
}

bool looks_like_word_list(const char *start) {
  g_autofree char *copy = g_strdup(start);
  int single = 0, several = 0;
  for (Lines in = lines_of(copy); lines_next(&in);) {
    if (is_comment(in.line)) continue;
    const bool has_blank = strpbrk(in.line, " \t");
    several += has_blank;
    single += !has_blank;
  }
  return single > 2 * several;
}
