/* Tables for output: aligned for reading, or CSV for R, pandas and spreadsheets. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct Sheet Sheet;

/* Cells are added row by row, each with its column's name; the first row fixes the header. CSV
   rows are written as they end, aligned ones when the sheet is destroyed. */
Sheet *sheet_create(FILE *out, bool csv);
void sheet_destroy(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_destroy)

/* In CSV, text that a spreadsheet would take for a formula gets a leading apostrophe. */
void sheet_text(Sheet *sheet, const char *column, const char *text);
/* Whether a field of CSV starts with that apostrophe. */
bool sheet_is_guarded(const char *field);
/* CSV has full precision and leaves NaN empty; aligned tables round to `decimals`. */
void sheet_number(Sheet *sheet, const char *column, double value, int decimals);
void sheet_float(Sheet *sheet, const char *column, float value);
/* In CSV three columns: `column`, STEM_low and STEM_high. Aligned, one: "0.52 [0.47, 0.57]". */
void sheet_estimate(Sheet *sheet, const char *column, const char *stem, double value, double low,
                    double high, int decimals);
/* The columns so far identify the row. An aligned table that is too wide for a screen is then cut
   into panels, each of which repeats them. */
void sheet_end_labels(Sheet *sheet);
void sheet_end_row(Sheet *sheet);
/* Whether the header, as far as it goes yet, has this column. */
bool sheet_has_column(const Sheet *sheet, const char *column);
