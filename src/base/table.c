#include "base/table.h"

#include "base/text.h"

enum { SAMPLE_ROWS = 200, COLUMN_LIMIT = 10000 };

typedef struct {
  guint first;             /* index into cells */
  int count, filled, line; /* `filled` leaves out empty cells at the end */
} RowSpan;

typedef struct {
  const char *at;
  int line;
  char separator;
  GString *field;
} Scanner;

static bool at_separator(const Scanner *in) {
  return *in->at == in->separator || (in->separator == ' ' && *in->at == '\t');
}

static void skip_blanks(Scanner *in) {
  while (*in->at == ' ' || (*in->at == '\t' && in->separator != '\t')) in->at++;
}

/* Reads a quoted field if a closing quote ends one here; otherwise the quote is ordinary text. */
static bool scan_quoted(Scanner *in) {
  Scanner ahead = *in;
  for (ahead.at++; *ahead.at && (ahead.at[0] != '"' || ahead.at[1] == '"'); ahead.at++) {
    /* Unquoted word lists contain lone quotes, so only spreadsheets' tables may wrap a field. */
    if (*ahead.at == '\n' && (g_ascii_isspace(in->separator) || ++ahead.line > in->line + 4)) break;
    ahead.at += *ahead.at == '"';
    g_string_append_c(in->field, *ahead.at);
  }
  if (*ahead.at++ != '"') return false;
  if (in->separator != ' ') skip_blanks(&ahead);
  if (*ahead.at && *ahead.at != '\n' && !at_separator(&ahead)) return false;
  *in = ahead;
  return true;
}

/* Leaves the next field in `in->field`; returns whether the row goes on. */
static bool scan_field(Scanner *in) {
  g_string_truncate(in->field, 0);
  skip_blanks(in);
  if (*in->at != '"' || !scan_quoted(in)) {
    const char *start = in->at;
    while (*in->at && *in->at != '\n' && !at_separator(in)) in->at++;
    g_string_append_len(g_string_truncate(in->field, 0), start, in->at - start);
  }
  const bool more = at_separator(in);
  in->line += *in->at == '\n';
  if (*in->at) in->at++;
  return more;
}

static bool is_comment(const char *cell) {
  return cell[0] == '#' && (cell[1] == ' ' || cell[1] == '#');
}

static Table *split(const char *text, char separator, guint row_limit) {
  Table *table = g_new0(Table, 1);
  table->separator = separator;
  table->strings = g_string_chunk_new(1 << 16);
  table->cells = g_ptr_array_new();
  table->row_spans = g_array_new(FALSE, FALSE, sizeof(RowSpan));
  g_autoptr(GString) field = g_string_new(NULL);
  for (Scanner in = {text, 1, separator, field}; *in.at && table->row_spans->len < row_limit;) {
    RowSpan row = {.first = table->cells->len, .line = in.line};
    const bool comment = is_comment(in.at);
    for (bool more = true; more;) {
      more = scan_field(&in);
      if (row.count > COLUMN_LIMIT) continue;
      char *cell = text_trim(field->str);
      g_ptr_array_add(table->cells, g_string_chunk_insert(table->strings, cell));
      row.count++;
      if (cell[0]) row.filled = row.count;
    }
    if (separator == ' ') row.count = row.filled;
    if (row.filled && !comment)
      g_array_append_val(table->row_spans, row);
    else
      g_ptr_array_set_size(table->cells, (int)row.first);
  }
  table->rows = (int)table->row_spans->len;
  return table;
}

static const RowSpan *span(const Table *table, int row) {
  return &g_array_index(table->row_spans, RowSpan, row);
}

/* The commonest width among the first rows, the wider on a tie. */
static int usual_width(const Table *table) {
  const int sample = MIN(table->rows, SAMPLE_ROWS);
  int width = 1, agreeing = 0;
  for (int i = 0; i < sample; i++) {
    const int candidate = span(table, i)->count;
    int same = 0;
    for (int j = 0; j < sample; j++) same += span(table, j)->count == candidate;
    if (same > agreeing || (same == agreeing && candidate > width))
      agreeing = same, width = candidate;
  }
  return width;
}

/* Whether every comma of a blank-separated table lies inside a number, as in "a 1,5". */
static bool commas_are_decimal(const char *text) {
  g_autoptr(Table) trial = split(text, ' ', SAMPLE_ROWS);
  for (int row = trial->rows / 2; row < trial->rows; row++)
    for (int c = 0; c < span(trial, row)->count; c++) {
      const char *cell = table_cell(trial, row, c);
      if (strchr(cell, ',') && (c == 0 || !table_is_number(cell))) return false;
    }
  return true;
}

/* The first separator that splits at least half of the rows. Commas come late, since they also
   occur within numbers. */
static char choose_separator(const char *text) {
  for (const char *separator = "\t;,|"; *separator; separator++) {
    g_autoptr(Table) trial = split(text, *separator, SAMPLE_ROWS);
    int divided = 0;
    for (int row = 0; row < trial->rows; row++) divided += span(trial, row)->count > 1;
    if (divided && 2 * divided >= trial->rows && (*separator != ',' || !commas_are_decimal(text)))
      return *separator;
  }
  return ' ';
}

static bool is_value(const char *cell) { return cell[0] && !table_is_text(cell); }

static bool holds_number(const Table *table, int row) {
  for (int c = 1; c < span(table, row)->count; c++)
    if (is_value(table_cell(table, row, c))) return true;
  return false;
}

static int text_cells(const Table *table, int row) {
  int count = 0;
  for (int c = 0; c < span(table, row)->count; c++)
    count += table_is_text(table_cell(table, row, c));
  return count;
}

/* A title fills too few cells or, where it has a separator of its own, stands above a header. */
static bool is_title(const Table *table, int row, HeaderRule rule) {
  const RowSpan *cells = span(table, row);
  if (table->columns == 1 || row + 1 >= table->rows) return false;
  if (cells->filled < 2) return rule != HEADER_NEVER;
  if (rule == HEADER_NEVER) return false;
  if (table->separator == ' ' && cells->filled != table->columns) return true;
  const bool header_follows = row + 2 < table->rows && !holds_number(table, row + 1) &&
                              text_cells(table, row + 1) > text_cells(table, row + 2) &&
                              holds_number(table, row + 2) && text_cells(table, row + 1) > 1 &&
                              text_cells(table, row + 1) >= text_cells(table, row);
  const bool set_apart = span(table, row + 1)->line > cells->line + 1;
  const bool prose =
      strchr(table_cell(table, row, 0), ' ') || strchr(table_cell(table, row, 1), ' ');
  return header_follows &&
         (cells->filled != table->columns || set_apart || prose || holds_number(table, row));
}

static void take_header(Table *table) {
  table->columns = span(table, 0)->filled;
  table->header = g_new0(const char *, table->columns + 1);
  for (int c = 0; c < table->columns; c++) table->header[c] = table_cell(table, 0, c);
  g_array_remove_index(table->row_spans, 0);
  table->rows--;
}

Status table_parse(const char *path, const char *text, HeaderRule rule, Table **parsed) {
  if (g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] && text[5] == '\n') text += 5;
  Table *table = *parsed = split(text, choose_separator(text), G_MAXUINT);
  table->path = g_strdup(path);
  REQUIRE(table->rows, "%s: the file is empty", path);
  int titles = 0;
  table->columns = usual_width(table);
  REQUIRE(table->columns <= COLUMN_LIMIT, "%s: more than the limit of %d columns", path,
          COLUMN_LIMIT);
  while (is_title(table, titles, rule)) titles++;
  g_array_remove_range(table->row_spans, 0, titles);
  table->rows -= titles;
  if (rule == HEADER_NEVER) return PERCEPT_OK;
  if (rule == HEADER_ALWAYS || !holds_number(table, 0)) take_header(table);
  REQUIRE(table->rows, "%s: the table has a header but no rows", path);
  for (int row = 0; row < table->rows; row++)
    REQUIRE(span(table, row)->filled <= table->columns,
            "%s:%d: this row has more cells than the table has columns; if a comma is a decimal "
            "mark, quote the number or separate columns with semicolons",
            path, table_line(table, row));
  return PERCEPT_OK;
}

Status table_read(const char *path, HeaderRule rule, Table **table) {
  g_autofree char *text = NULL;
  TRY(text_read(path, &text));
  return table_parse(path, text, rule, table);
}

void table_destroy(Table *table) {
  if (!table) return;
  g_string_chunk_free(table->strings);
  g_ptr_array_unref(table->cells);
  g_array_unref(table->row_spans);
  g_free(table->header);
  g_free(table->path);
  g_free(table);
}

const char *table_cell(const Table *table, int row, int column) {
  const RowSpan *cells = span(table, row);
  return column < cells->count ? table->cells->pdata[cells->first + column] : "";
}

int table_line(const Table *table, int row) { return span(table, row)->line; }

static char *plain_name(const char *name, bool without_unit) {
  g_autofree char *folded = text_fold(name);
  if (without_unit) folded[strcspn(folded, "([")] = '\0';
  GString *plain = g_string_new(NULL);
  for (const char *at = folded; *at; at++)
    if (g_ascii_isalnum(*at) || *at & 0x80) g_string_append_c(plain, *at);
  return g_string_free(plain, FALSE);
}

static int find_name(const Table *table, const char *name) {
  g_autofree char *wanted = plain_name(name, false);
  for (int without_unit = 0; table->header && without_unit < 2; without_unit++)
    for (int c = 0; c < table->columns; c++) {
      g_autofree char *plain = plain_name(table->header[c], without_unit);
      if (g_str_equal(plain, wanted)) return c;
    }
  return -1;
}

int table_find(const Table *table, const char *names) {
  g_auto(GStrv) list = g_strsplit(names, " ", -1);
  int column = -1;
  for (char **name = list; *name && column < 0; name++) column = find_name(table, *name);
  return column;
}

Status table_require(const Table *table, const char *chosen, const char *names, const char *meaning,
                     int *column) {
  *column = chosen ? find_name(table, chosen) : table_find(table, names);
  if (*column < 0) {
    g_autofree char *present = table->header ? g_strjoinv(", ", (char **)table->header) : NULL;
    return BAD_INPUT("%s: no column of %s (looked for: %s); the header has: %s", table->path,
                     meaning, chosen ? chosen : names, present ? present : "nothing");
  }
  for (int c = *column + 1; c < table->columns; c++)
    REQUIRE(g_ascii_strcasecmp(table->header[c], table->header[*column]),
            "%s: two columns are called '%s'", table->path, table->header[c]);
  return PERCEPT_OK;
}
