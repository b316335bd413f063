#include "tables/table.h"

#include "base/text.h"
#include "tables/sheet.h"

enum { SAMPLE_ROWS = 200, SAMPLE_BYTES = 1 << 21, COLUMN_LIMIT = 10000 };

/* Set in the offset of a cell that stood in quotes. */
static const uint32_t QUOTED = 1U << 31;

typedef struct RowSpan {
  uint32_t first; /* index into cells */
  int line;
  uint16_t count, filled; /* `filled` leaves out empty cells at the end */
} RowSpan;

typedef struct {
  char *at;
  int line;
  char separator;
  bool quotes_all; /* the file starts with a quoted name, as those do that R writes */
} Scanner;

static bool is_separator(const Scanner *in, char c) {
  return c == in->separator || (in->separator == ' ' && c == '\t');
}

static bool ends_field(const Scanner *in, char c) { return !c || c == '\n' || is_separator(in, c); }

static char *after_blanks(const Scanner *in, char *at) {
  while (*at == ' ' || (*at == '\t' && in->separator != '\t')) at++;
  return at;
}

/* Unquotes a field in place and gives its end, if a closing quote ends one here. Otherwise the
   quote is ordinary text. */
static char *scan_quoted(Scanner *in) {
  /* Word lists have lone quotes, which must not swallow the rows between them. */
  const bool may_be_list = g_ascii_isspace(in->separator) && !in->quotes_all;
  bool divided = in->separator == ' ';
  int breaks = 0;
  char *closing = in->at + 1;
  for (; *closing && (closing[0] != '"' || closing[1] == '"'); closing++) {
    breaks += *closing == '\n';
    divided |= *closing == in->separator;
    if (may_be_list && divided && breaks) return NULL;
    closing += *closing == '"';
  }
  if (!*closing) return NULL;
  char *after = in->separator == ' ' ? closing + 1 : after_blanks(in, closing + 1);
  if (!ends_field(in, *after)) return NULL;
  char *end = in->at;
  for (const char *from = in->at + 1; from < closing; from += *from == '"' ? 2 : 1) *end++ = *from;
  in->at = after;
  in->line += breaks;
  return end;
}

typedef struct {
  char *text; /* trimmed */
  bool quoted, ends_row;
} Field;

static Field scan_field(Scanner *in) {
  char *start = after_blanks(in, in->at);
  in->at = start;
  char *end = *start == '"' ? scan_quoted(in) : NULL;
  const bool quoted = end != NULL;
  if (!quoted) {
    for (end = start; !ends_field(in, *end);) end++;
    in->at = end;
  }
  const char stop = *in->at;
  in->line += stop == '\n';
  in->at += stop != '\0';
  *end = '\0';
  const bool tidy = end == start || (g_ascii_isgraph(*start) && g_ascii_isgraph(end[-1]));
  return (Field){tidy ? start : text_trim(start), quoted, !is_separator(in, stop)};
}

static bool starts_with_quoted_name(const char *text) {
  return text[0] == '"' && g_ascii_isalpha(text[1]) && text[1 + strcspn(text + 1, "\"\n")] == '"';
}

/* Between blanks, a row that starts with # has numbers after it, or a mask and the usual width. */
static bool is_spaced_comment(char *line, int width_above) {
  const bool has_mask = text_token(&line)[1] == '#';
  int width = 1, numbers = 0;
  for (const char *cell = text_token(&line); cell; cell = text_token(&line)) {
    width++;
    numbers += table_is_number(cell);
  }
  return !(numbers && numbers == width - 1) && !(has_mask && width == width_above);
}

/* A line such as "# note" or "## Block 2" is a comment, but one that starts with a mask, such as
   "#####,cap" or "##cat##,cap", is a row. `width_above` is that of the row above, or 0. */
static bool is_comment(const Scanner *in, int width_above) {
  if (!g_str_has_prefix(in->at, "# ") && !g_str_has_prefix(in->at, "##")) return false;
  g_autofree char *line = g_strndup(in->at, strcspn(in->at, "\n"));
  if (in->separator == ' ') return is_spaced_comment(line, width_above);
  const char separator[] = {in->separator, '\0'};
  const char *rest = line + strcspn(line, separator);
  const bool has_more_cells = rest[strspn(rest, separator)] != '\0';
  const bool only_marks = line + strspn(line, "# ") == rest;
  const bool has_blank_after_marks = line[strspn(line, "#")] == ' ';
  if (has_more_cells) return !only_marks && (line[1] == ' ' || !width_above);
  const bool may_be_row = rest[0] ? width_above > 0 : width_above == 1;
  return !may_be_row || (has_blank_after_marks && !only_marks);
}

/* Cuts a copy of the text into cells, which are kept as offsets so that big tables stay small. */
static Table *split(const char *text, size_t bytes, char separator, int row_limit) {
  Table *table = g_new0(Table, 1);
  table->separator = separator;
  table->text = g_memdup2(text, bytes + 1);
  table->text[bytes] = '\0';
  table->dropped = g_string_new(NULL);
  Scanner in = {.at = table->text,
                .line = 1,
                .separator = separator,
                .quotes_all = starts_with_quoted_name(text)};
  size_t cells = 0, cell_room = 0, row_room = 0;
  int comments = 0;
  while (*in.at && table->rows < row_limit) {
    if (cells + COLUMN_LIMIT + 1 > cell_room) {
      cell_room = 2 * cells + COLUMN_LIMIT + 1;
      table->cells = g_renew(uint32_t, table->cells, cell_room);
    }
    if ((size_t)table->rows == row_room) {
      row_room = 2 * row_room + SAMPLE_ROWS;
      table->spans = g_renew(RowSpan, table->spans, row_room);
    }
    if (is_comment(&in, table->rows ? table->spans[table->rows - 1].count : 0)) {
      in.at += strcspn(in.at, "\n");
      comments++;
    }
    RowSpan row = {.first = (uint32_t)cells, .line = in.line};
    for (Field field = {0}; !field.ends_row;) {
      field = scan_field(&in);
      if (row.count > COLUMN_LIMIT) continue;
      table->cells[cells + row.count] =
          (uint32_t)(field.text - table->text) | (field.quoted ? QUOTED : 0);
      row.count++;
      if (field.text[0]) row.filled = row.count;
    }
    if (separator == ' ') row.count = row.filled;
    if (!row.filled) continue;
    table->spans[table->rows++] = row;
    cells += row.count;
  }
  table_note_left_out(table, comments, comments == 1 ? "comment" : "comments");
  return table;
}

static Table *split_sample(const char *text, char separator) {
  return split(text, strnlen(text, SAMPLE_BYTES), separator, SAMPLE_ROWS);
}

static const RowSpan *span(const Table *table, int row) { return &table->spans[row]; }

static void remove_first_rows(Table *table, int count) {
  table->rows -= count;
  if (count) memmove(table->spans, table->spans + count, table->rows * sizeof *table->spans);
}

/* The commonest width among the first rows, the wider on a tie. */
static int usual_width(const Table *table) {
  const int sample = MIN(table->rows, SAMPLE_ROWS);
  int width = 1, agreeing = 0;
  for (int i = 0; i < sample; i++) {
    const int candidate = span(table, i)->count;
    int same = 0;
    for (int j = 0; j < sample; j++) same += span(table, j)->count == candidate;
    if (same < agreeing || (same == agreeing && candidate <= width)) continue;
    agreeing = same;
    width = candidate;
  }
  return width;
}

/* Whether every comma of a blank-separated table lies inside a number, as in "a 1,5". */
static bool commas_are_decimal(const char *text) {
  g_autoptr(Table) trial = split_sample(text, ' ');
  for (int row = trial->rows / 2; row < trial->rows; row++)
    for (int c = 0; c < span(trial, row)->count; c++) {
      const char *cell = table_cell(trial, row, c);
      if (strchr(cell, ',') && (c == 0 || !table_is_number(cell))) return false;
    }
  return true;
}

/* The separator that splits most rows, all alike, below any titles; or else the first that splits
   half of the rows. Commas come late, since they also occur within numbers. A rare separator may
   occur within cells, so beside blanks it must give four of them. */
static char choose_separator(const char *text, char rare) {
  if (starts_with_quoted_name(text)) {
    const char *after = strchr(text + 1, '"') + 1;
    if (after[0] && strchr("\t;,| ", after[0]) && after[1] == '"') return after[0];
  }
  char likely = ' ';
  int most_alike = 0;
  const char separators[] = {'\t', ';', ',', '|', rare, '\0'};
  for (const char *separator = separators; *separator; separator++) {
    g_autoptr(Table) trial = split_sample(text, *separator);
    const int fewest = *separator == rare && strpbrk(text, " \t") ? 4 : 2;
    int divided = 0, alike = 0;
    bool even = true;
    for (int row = 0; row < trial->rows; row++) {
      divided += span(trial, row)->count >= fewest;
      if (!divided) continue;
      even &= !alike || span(trial, row)->count == span(trial, row - 1)->count;
      alike++;
    }
    if (!divided || 2 * divided < trial->rows || (*separator == ',' && commas_are_decimal(text)))
      continue;
    if (*separator == '\t') return *separator;
    if (likely == ' ' || (even && alike > most_alike)) likely = *separator;
    if (even) most_alike = MAX(most_alike, alike);
  }
  return likely;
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

/* Whether a row of names stands above rows with numbers. */
static bool heads_numbers(const Table *table, int row) {
  return row + 1 < table->rows && !holds_number(table, row) && holds_number(table, row + 1) &&
         text_cells(table, row) > MAX(1, text_cells(table, row + 1));
}

static bool is_digits(const char *cell) { return cell[0] && !cell[strspn(cell, "0123456789")]; }

/* Whether the header is one cell shorter than every row, as when R writes row names. Unquoted
   decimal commas lengthen the rows too, so there must be a row that cannot have one. */
static bool lacks_corner(const Table *table, int header, bool quoted) {
  const int width = span(table, header)->count + 1;
  if (width < 3 || header + 1 >= table->rows || heads_numbers(table, header + 1)) return false;
  if (span(table, header)->filled != width - 1 || !table_cell(table, header, 0)[0]) return false;
  bool full = false, split_number = table->separator == ',' && !quoted;
  for (int row = header + 1; row < table->rows; row++) {
    if (span(table, row)->count != width || !table_cell(table, row, 0)[0]) return false;
    full |= span(table, row)->filled == width;
    bool pair = false;
    for (int c = 1; c < width && !pair; c++)
      pair = is_digits(table_cell(table, row, c)) && table_is_number(table_cell(table, row, c - 1));
    split_number &= pair;
  }
  return full && !split_number;
}

/* A row is a title if it fills too few cells. One that fills more, because its text has the
   separator in it, is a title only if the row below looks like a header. */
static bool is_title(const Table *table, int row, HeaderRule rule) {
  const RowSpan *cells = span(table, row);
  if (table->columns == 1 || row + 1 >= table->rows || rule == HEADER_NEVER) return false;
  if (cells->filled < 2) return true;
  if (table->separator == ' ' && cells->filled != table->columns) return true;
  const bool header_follows =
      heads_numbers(table, row + 1) && text_cells(table, row + 1) >= text_cells(table, row);
  const bool set_apart = span(table, row + 1)->line > cells->line + 1;
  const bool prose =
      strchr(table_cell(table, row, 0), ' ') || strchr(table_cell(table, row, 1), ' ');
  return header_follows &&
         (cells->filled != table->columns || set_apart || prose || holds_number(table, row));
}

/* A first row is a header if it has a name over numbers, and more of those than numbers. */
static bool starts_with_names(const Table *table) {
  int names = 0, numbers = 0;
  for (int c = 0; c < span(table, 0)->count; c++) {
    const char *cell = table_cell(table, 0, c);
    numbers += table_is_number(cell);
    for (int row = 1; row < MIN(table->rows, SAMPLE_ROWS) && table_is_text(cell); row++) {
      if (table_is_missing(table_cell(table, row, c))) continue;
      names += table_is_number(table_cell(table, row, c));
      break;
    }
  }
  return !numbers || names > numbers;
}

/* Whether a column has only what unquoted decimal commas would leave there: the 5 of 512,5. */
static bool holds_decimals(const Table *table, int column) {
  for (int row = 1; row < table->rows; row++) {
    const char *cell = table_cell(table, row, column);
    if (cell[0] && !(is_digits(cell) && table_is_number(table_cell(table, row, column - 1))))
      return false;
  }
  return table->separator == ',';
}

static void take_header(Table *table, int unnamed) {
  const int named = unnamed + span(table, 0)->filled;
  int widest = named;
  for (int row = 1; row < table->rows; row++) widest = MAX(widest, span(table, row)->filled);
  /* The header may end with columns that have no name. */
  const bool split_numbers = widest == named + 1 && holds_decimals(table, named);
  table->columns = split_numbers ? named : CLAMP(span(table, 0)->count, named, widest);
  table->header = g_new0(const char *, table->columns + 1);
  for (int c = 0; c < table->columns; c++)
    table->header[c] = c < unnamed ? "" : table_cell(table, 0, c - unnamed);
  remove_first_rows(table, 1);
}

/* Files that were joined end to end repeat their header. */
static void drop_further_headers(Table *table, int unnamed) {
  g_autofree bool *marked = g_new0(bool, table->rows);
  for (int row = 0; row < table->rows && table->columns > 1; row++) {
    marked[row] = true;
    for (int c = unnamed; c < table->columns && marked[row]; c++)
      marked[row] = g_str_equal(table_cell(table, row, c - unnamed), table->header[c]);
  }
  table_drop(table, marked, "repeats of the header");
}

/* Whether a single name stands above lines of text, such as phones. Their blanks separate nothing.
 */
static bool is_one_column(const char *text) {
  g_autoptr(Table) trial = split_sample(text, ' ');
  return trial->rows > 1 && span(trial, 0)->count == 1 && !heads_numbers(trial, 1) &&
         !holds_number(trial, 1);
}

/* Every table of percept's that has values by run is CSV with this column. */
static bool is_own_export(const Table *table) {
  return table->separator == ',' && table->header && g_strv_contains(table->header, "run");
}

static void remove_guards(Table *table) {
  table->guards_removed = true;
  for (int c = 0; c < table->columns; c++) table->header[c] += sheet_is_guarded(table->header[c]);
  for (int row = 0; row < table->rows; row++)
    for (int c = 0; c < span(table, row)->count; c++)
      table->cells[span(table, row)->first + c] += sheet_is_guarded(table_cell(table, row, c));
}

Status table_parse(const char *path, const char *text, HeaderRule rule, Table **parsed) {
  return table_parse_with(path, text, rule, '\0', parsed);
}

Status table_parse_with(const char *path, const char *text, HeaderRule rule, char rare,
                        Table **parsed) {
  enum { MOST_TITLES = 100 };
  if (g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] && text[5] == '\n') text += 5;
  char separator = choose_separator(text, rare);
  if (separator == ' ' && rule == HEADER_ALWAYS && is_one_column(text)) separator = '\t';
  Table *table = split(text, strlen(text), separator, INT_MAX);
  *parsed = table;
  table->path = g_strdup(path);
  REQUIRE(table->rows, "%s: the file is empty", path);
  table->columns = usual_width(table);
  REQUIRE(table->columns <= COLUMN_LIMIT, "%s: more than the limit of %d columns", path,
          COLUMN_LIMIT);
  if (rule == HEADER_NEVER) return PERCEPT_OK;
  const bool quoted = text[0] == '"';
  int titles = 0;
  while (titles < MOST_TITLES && !lacks_corner(table, titles, quoted) &&
         is_title(table, titles, rule))
    titles++;
  const bool cornerless = lacks_corner(table, titles, quoted);
  remove_first_rows(table, titles);
  table_note_left_out(table, titles, "above the table");
  if (rule == HEADER_ALWAYS || cornerless || starts_with_names(table)) {
    take_header(table, cornerless);
    drop_further_headers(table, cornerless);
  }
  REQUIRE(table->rows, "%s: the table has a header but no rows", path);
  for (int row = 0; row < table->rows; row++)
    REQUIRE(span(table, row)->filled <= table->columns,
            "%s:%d: this row has more cells than the table has %s; if a comma is a decimal "
            "mark, quote the number or separate columns with semicolons",
            path, table_line(table, row), table->header ? "names for columns" : "columns");
  if (strchr(text, '\'') && is_own_export(table)) remove_guards(table);
  return PERCEPT_OK;
}

Table *table_from_cells(const char *path, int columns, const GPtrArray *cells) {
  Table *table = g_new0(Table, 1);
  *table = (Table){.path = g_strdup(path),
                   .rows = (int)cells->len / columns,
                   .dropped = g_string_new(NULL),
                   .cells = g_new(uint32_t, cells->len),
                   .spans = g_new(RowSpan, cells->len / columns)};
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < cells->len; i++) {
    table->cells[i] = (uint32_t)text->len | QUOTED;
    g_string_append_c(g_string_append(text, cells->pdata[i]), '\0');
  }
  table->text = g_string_free(text, FALSE);
  for (int row = 0; row < table->rows; row++)
    table->spans[row] = (RowSpan){row * columns, row + 1, columns, columns};
  take_header(table, 0);
  return table;
}

void table_note_left_out(Table *table, int rows, const char *reason) {
  if (rows)
    g_string_append_printf(table->dropped, "%s%d %s", table->dropped->len ? ", " : "", rows,
                           reason);
}

const char *table_left_out(const Table *table) {
  return table->dropped->len ? table->dropped->str : NULL;
}

void table_drop(Table *table, const bool *marked, const char *reason) {
  int kept = 0;
  for (int row = 0; row < table->rows; row++)
    if (!marked[row]) table->spans[kept++] = *span(table, row);
  table_note_left_out(table, table->rows - kept, reason);
  table->rows = kept;
}

void table_destroy(Table *table) {
  if (!table) return;
  g_free(table->text);
  g_free(table->cells);
  g_free(table->spans);
  g_string_free(table->dropped, TRUE);
  g_free(table->roles);
  g_free(table->column_of);
  g_free(table->header);
  g_free(table->path);
  g_free(table);
}

const char *table_cell(const Table *table, int row, int column) {
  const RowSpan *cells = span(table, row);
  return column < cells->count ? table->text + (table->cells[cells->first + column] & ~QUOTED) : "";
}

const char *table_unguarded(const Table *table, const char *cell) {
  return cell + (table->separator == ',' && !table->guards_removed && sheet_is_guarded(cell));
}

bool table_cell_is_na(const Table *table, int row, int column) {
  return g_str_equal(table_cell(table, row, column), "NA") &&
         !(table->cells[span(table, row)->first + column] & QUOTED);
}

int table_line(const Table *table, int row) { return span(table, row)->line; }
