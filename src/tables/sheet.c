#include "tables/sheet.h"

#include <math.h>

#include "base/text.h"
#include "tables/table.h"

enum { SCREEN_WIDTH = 120, GAP = 2 };

struct Sheet {
  FILE *out;
  bool csv, header_done;
  int labels; /* leading columns; -1 keeps the table in one panel */
  GPtrArray *header, *cells;
  GByteArray *is_number; /* for each column */
};

Sheet *sheet_create(FILE *out, bool csv) {
  Sheet *sheet = g_new(Sheet, 1);
  *sheet = (Sheet){.out = out,
                   .csv = csv,
                   .labels = -1,
                   .header = g_ptr_array_new_with_free_func(g_free),
                   .cells = g_ptr_array_new_with_free_func(g_free),
                   .is_number = g_byte_array_new()};
  return sheet;
}

/* Apostrophes are passed over, so that text which looks guarded gets a guard of its own, and a
   reader can always take one off. */
static bool starts_as_formula(const char *text) {
  const char first = text[strspn(text, "'")];
  return first && strchr("=+-@\t\r", first);
}

bool sheet_is_guarded(const char *field) { return field[0] == '\'' && starts_as_formula(field); }

static char *csv_field(const char *text) {
  const bool formula = starts_as_formula(text) && !table_is_number(text);
  GString *field = g_string_new(formula ? "'" : "");
  g_string_append(field, text);
  if (strpbrk(text, ",;\"\n\r\t")) {
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_c(g_string_prepend_c(field, '"'), '"');
  }
  return g_string_free(field, FALSE);
}

static void add(Sheet *sheet, const char *column, char *cell, guint8 is_number) {
  if (!sheet->header_done) {
    g_ptr_array_add(sheet->header, sheet->csv ? csv_field(column) : g_strdup(column));
    g_byte_array_append(sheet->is_number, &is_number, 1);
  }
  g_ptr_array_add(sheet->cells, cell);
}

void sheet_text(Sheet *sheet, const char *column, const char *text) {
  add(sheet, column, sheet->csv ? csv_field(text) : g_strdup(text), false);
}

void sheet_number(Sheet *sheet, const char *column, double value, int decimals) {
  char *cell = NULL;
  if (isnan(value))
    cell = g_strdup(sheet->csv ? "" : "-");
  else if (sheet->csv && fabs(value) < 1e15 && value == floor(value))
    cell = g_strdup_printf("%lld", (long long)value);
  else
    cell = sheet->csv ? text_from_number(value) : g_strdup_printf("%.*f", decimals, value);
  add(sheet, column, cell, true);
}

void sheet_estimate(Sheet *sheet, const char *column, const char *stem, double value, double low,
                    double high, int decimals) {
  if (!sheet->csv && !isnan(low)) {
    add(sheet, column,
        g_strdup_printf("%.*f [%.*f, %.*f]", decimals, value, decimals, low, decimals, high), true);
    return;
  }
  sheet_number(sheet, column, value, decimals);
  if (!sheet->csv) return;
  g_autofree char *low_name = g_strconcat(stem, "_low", NULL);
  g_autofree char *high_name = g_strconcat(stem, "_high", NULL);
  sheet_number(sheet, low_name, low, decimals);
  sheet_number(sheet, high_name, high, decimals);
}

void sheet_float(Sheet *sheet, const char *column, float value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
  if (!isnan(value)) g_ascii_formatd(text, sizeof text, "%.9g", value);
  add(sheet, column, g_strdup(text), true);
}

static void write_csv_row(FILE *out, const GPtrArray *cells) {
  for (guint c = 0; c < cells->len; c++) {
    fputs(cells->pdata[c], out);
    fputc(c + 1 < cells->len ? ',' : '\n', out);
  }
}

void sheet_end_row(Sheet *sheet) {
  if (sheet->csv) {
    if (!sheet->header_done) write_csv_row(sheet->out, sheet->header);
    write_csv_row(sheet->out, sheet->cells);
    g_ptr_array_set_size(sheet->cells, 0);
  }
  sheet->header_done = true;
}

void sheet_end_labels(Sheet *sheet) {
  if (!sheet->header_done) sheet->labels = (int)sheet->header->len;
}

bool sheet_has_column(const Sheet *sheet, const char *column) {
  g_autofree char *written = sheet->csv ? csv_field(column) : g_strdup(column);
  return g_ptr_array_find_with_equal_func(sheet->header, written, g_str_equal, NULL);
}

static int sheet_width(const Sheet *sheet) { return (int)sheet->header->len; }

/* The labels, and the columns from `first` up to `end`. */
typedef struct {
  const long *widths;
  int first, end;
} Panel;

static void write_aligned_row(const Sheet *sheet, void *const *cells, Panel panel) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (int c = 0; c < panel.end; c++) {
    if (c >= sheet->labels && c < panel.first) continue;
    const int padding = (int)(panel.widths[c] - g_utf8_strlen(cells[c], -1));
    const bool right = sheet->is_number->data[c];
    g_string_append_printf(line, "%*s%s%*s", right ? padding : 0, "", (char *)cells[c],
                           (right ? 0 : padding) + GAP, "");
  }
  fprintf(sheet->out, "%s\n", g_strchomp(line->str));
}

static int panel_end(const Sheet *sheet, const long *widths, int first) {
  if (sheet->labels < 0) return sheet_width(sheet);
  long room = SCREEN_WIDTH + GAP;
  for (int c = 0; c < sheet->labels; c++) room -= widths[c] + GAP;
  room = MAX(room, SCREEN_WIDTH / 2);
  int end = first;
  for (; end < sheet_width(sheet); end++) {
    room -= widths[end] + GAP;
    if (room < 0 && end > first) break;
  }
  return end;
}

static void write_aligned(const Sheet *sheet) {
  const guint columns = sheet->header->len;
  g_autofree long *widths = g_new0(long, columns + 1);
  for (guint c = 0; c < columns; c++) {
    widths[c] = g_utf8_strlen(sheet->header->pdata[c], -1);
    for (guint i = c; i < sheet->cells->len; i += columns)
      widths[c] = MAX(widths[c], g_utf8_strlen(sheet->cells->pdata[i], -1));
  }
  for (int first = MAX(0, sheet->labels);;) {
    const Panel panel = {widths, first, panel_end(sheet, widths, first)};
    write_aligned_row(sheet, sheet->header->pdata, panel);
    for (guint i = 0; i < sheet->cells->len; i += columns)
      write_aligned_row(sheet, sheet->cells->pdata + i, panel);
    if (panel.end == (int)columns) return;
    fputc('\n', sheet->out);
    first = panel.end;
  }
}

void sheet_destroy(Sheet *sheet) {
  if (!sheet) return;
  if (!sheet->csv && sheet->header_done) write_aligned(sheet);
  g_ptr_array_unref(sheet->header);
  g_ptr_array_unref(sheet->cells);
  g_byte_array_unref(sheet->is_number);
  g_free(sheet);
}
