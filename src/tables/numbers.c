/* Numbers in a table's column, under either convention for commas and points. */
#include <math.h>

#include "base/text.h"
#include "tables/table.h"

#define MISSING_MARKS "na n/a nan null none undefined # #n/a #null! #div/0! [] - -- – — . ?"

enum { LONGEST_NUMBER = 64 };

bool table_is_missing(const char *text) {
  enum { LONGEST_MARK = 9 };
  if (g_ascii_isdigit(text[0]) || strnlen(text, LONGEST_MARK + 1) > LONGEST_MARK) return false;
  g_autofree char *folded = g_ascii_strdown(text, -1);
  return !text[0] || text_listed(MISSING_MARKS, folded);
}

/* Bytes in the mark between thousands that starts here: `mark`, an apostrophe or some space. */
static size_t group_mark(const char *at, char mark) {
  if (*at == mark || *at == '\'' || *at == ' ') return 1;
  const char *wide[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "’"};
  for (size_t i = 0; *at & 0x80 && i < G_N_ELEMENTS(wide); i++)
    if (g_str_has_prefix(at, wide[i])) return strlen(wide[i]);
  return 0;
}

/* Up to 15 digits and a power of ten are both exact, so their quotient is correctly rounded. */
static bool read_short_number(const char *text, char decimal, double *value) {
  enum { EXACT_DIGITS = 15 };
  int64_t digits = 0, scale = 1;
  int count = 0;
  for (; g_ascii_isdigit(*text) && count < EXACT_DIGITS; text++, count++)
    digits = 10 * digits + (*text - '0');
  if (*text == decimal)
    for (text++; g_ascii_isdigit(*text) && count < EXACT_DIGITS; text++, count++) {
      digits = 10 * digits + (*text - '0');
      scale *= 10;
    }
  *value = (double)digits / (double)scale;
  return count && !*text;
}

static bool read_number(const char *text, char decimal, double *value) {
  if (g_ascii_isalpha(text[0])) return false;
  if (read_short_number(text, decimal, value)) return true;
  char plain[LONGEST_NUMBER + 1];
  size_t length = 0;
  if (strlen(text) > LONGEST_NUMBER) return false;
  const bool listed = text[0] == '[' && g_str_has_suffix(text, "]"); /* a list of one, [0.5] */
  text += listed;
  if (g_str_has_prefix(text, "−")) {
    plain[length++] = '-';
    text += strlen("−");
  }
  if (*text == '-' || *text == '+') plain[length++] = *text++;
  const size_t leading = strspn(text, "0123456789");
  const bool may_group = leading >= 1 && leading <= 3 && text[0] != '0';
  for (size_t digits = leading, mark = 0; digits; text += mark) {
    memcpy(plain + length, text, digits);
    length += digits;
    text += digits;
    mark = may_group ? group_mark(text, decimal == '.' ? ',' : '.') : 0;
    digits = mark && strspn(text + mark, "0123456789") == 3 ? 3 : 0;
    if (!digits) mark = 0;
  }
  for (; *text && !g_str_equal(text, "%") && !g_str_equal(text, " %"); text++) {
    if (listed && !text[1]) break;
    if (*text == '.' && decimal != '.') return false;
    plain[length++] = (char)(*text == decimal ? '.' : *text);
  }
  plain[length] = '\0';
  return text_to_number(plain, value);
}

bool table_to_number(const char *text, double *value) {
  const bool comma_first = !strchr(text, '.');
  return read_number(text, comma_first ? ',' : '.', value) ||
         read_number(text, comma_first ? '.' : ',', value);
}

bool table_is_number(const char *text) {
  double value = 0;
  return table_to_number(text, &value);
}

bool table_holds_numbers(const Table *table, int column) {
  enum { ENOUGH = 200 };
  int filled = 0, numbers = 0;
  for (int row = 0; row < table->rows && filled < ENOUGH; row++) {
    const char *cell = table_cell(table, row, column);
    filled += !table_is_missing(cell);
    numbers += table_is_number(cell);
  }
  return numbers && 2 * numbers >= filled;
}

bool table_counts_rows(const Table *table, int column) {
  const int first = table->rows && g_str_equal(table_cell(table, 0, column), "0") ? 0 : 1;
  double value = 0;
  for (int row = 0; row < table->rows; row++)
    if (!table_to_number(table_cell(table, row, column), &value) || value != first + row)
      return false;
  return table->rows > 1;
}

/* Returns the first row that the convention cannot read, or -1. */
static int read_column(const Table *table, int column, char decimal, double *values) {
  for (int row = 0; row < table->rows; row++) {
    const char *cell = table_cell(table, row, column);
    if (read_number(cell, decimal, &values[row])) continue;
    if (!table_is_missing(cell)) return row;
    values[row] = NAN;
  }
  return -1;
}

/* Both conventions read the column, so each comma or point has three digits after it. Beside
   numbers without a mark, the choice changes their order, and is made only where it is safe. */
static Status choose_convention(const Table *table, int column, bool *comma_is_decimal) {
  int marked = -1;
  bool any_bare = false, any_hundreds = false;
  for (int row = table->rows - 1; row >= 0; row--) {
    const char *cell = table_cell(table, row, column);
    if (table_is_missing(cell) || g_str_equal(cell, "0")) continue;
    if (strpbrk(cell, ",.")) {
      marked = row;
    } else {
      any_bare = true;
      any_hundreds |= strlen(cell) == 3;
    }
  }
  *comma_is_decimal = false;
  if (marked < 0 || table->separator == ',') return PERCEPT_OK;
  const char *cell = table_cell(table, marked, column);
  *comma_is_decimal = strchr(cell, ',');
  /* Between tabs or blanks, 1.125 beside 2 is ordinary, but 1.125 beside 987 is not. */
  const bool in_doubt = *comma_is_decimal || table->separator == ';' ? any_bare : any_hundreds;
  REQUIRE(!in_doubt,
          "%s:%d: '%s' could have a decimal mark or a mark between thousands; write the "
          "column without thousands marks, or its decimals to two or four places",
          table->path, table_line(table, marked), cell);
  return PERCEPT_OK;
}

Status table_numbers(const Table *table, int column, double **values) {
  *values = g_new0(double, table->rows + 1);
  const int comma_fails = read_column(table, column, ',', *values);
  const int point_fails = read_column(table, column, '.', *values);
  if (comma_fails >= 0 && point_fails >= 0) {
    const int row = MAX(comma_fails, point_fails);
    const char *cell = table_cell(table, row, column);
    g_autoptr(GString) name = g_string_new(NULL);
    table_append_name(name, table, column);
    return BAD_INPUT("%s:%d: '%s' %s in %s%s", table->path, table_line(table, row), cell,
                     table_is_number(cell) ? "uses another decimal mark than the rows above it"
                                           : "is not a number",
                     name->str, table_is_number(cell) ? "" : "; write a missing one as NA");
  }
  bool comma_is_decimal = point_fails >= 0;
  if (comma_fails < 0 && point_fails < 0) TRY(choose_convention(table, column, &comma_is_decimal));
  if (comma_is_decimal) read_column(table, column, ',', *values);
  return PERCEPT_OK;
}

bool table_is_text(const char *text) {
  return text[0] && !table_is_number(text) && !table_is_missing(text);
}
