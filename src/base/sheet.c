#include "base/sheet.h"

#include <math.h>

#include "base/text.h"

struct Sheet {
  FILE *out;
  bool csv, header_done;
  GPtrArray *header, *cells;
  GByteArray *is_number; /* for each column */
};

Sheet *sheet_create(FILE *out, bool csv) {
  Sheet *sheet = g_new(Sheet, 1);
  *sheet = (Sheet){out,
                   csv,
                   false,
                   g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func(g_free),
                   g_byte_array_new()};
  return sheet;
}

static char *csv_field(const char *text) {
  double number = 0;
  const bool formula = text[0] && strchr("=+-@\t\r", text[0]) && !text_to_number(text, &number);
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

static void write_aligned_row(const Sheet *sheet, void *const *cells, const long *widths) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (guint c = 0; c < sheet->header->len; c++) {
    const int padding = (int)(widths[c] - g_utf8_strlen(cells[c], -1));
    const bool right = sheet->is_number->data[c];
    g_string_append_printf(line, "%*s%s%*s  ", right ? padding : 0, "", (char *)cells[c],
                           right ? 0 : padding, "");
  }
  fprintf(sheet->out, "%s\n", g_strchomp(line->str));
}

static void write_aligned(const Sheet *sheet) {
  const guint columns = sheet->header->len;
  g_autofree long *widths = g_new0(long, columns);
  for (guint c = 0; c < columns; c++) {
    widths[c] = g_utf8_strlen(sheet->header->pdata[c], -1);
    for (guint i = c; i < sheet->cells->len; i += columns)
      widths[c] = MAX(widths[c], g_utf8_strlen(sheet->cells->pdata[i], -1));
  }
  write_aligned_row(sheet, sheet->header->pdata, widths);
  for (guint i = 0; i < sheet->cells->len; i += columns)
    write_aligned_row(sheet, sheet->cells->pdata + i, widths);
}

void sheet_destroy(Sheet *sheet) {
  if (!sheet) return;
  if (!sheet->csv && sheet->header_done) write_aligned(sheet);
  g_ptr_array_unref(sheet->header);
  g_ptr_array_unref(sheet->cells);
  g_byte_array_unref(sheet->is_number);
  g_free(sheet);
}
