/* The columns by which `summary` keeps rows of `trials` or `steps` apart: the user's, or percept's
   own. A step also has those of its trial. */
#pragma once

#include "analysis/runs/columns.h"
#include "tables/sheet.h"

typedef struct RowLabels RowLabels;

/* `by` is NULL, or names with commas between them. A name that both the user and percept have means
   the user's column. That is printed with `_given`, as is one whose name is among `taken`. */
Status row_labels_create(const Results *results, const char *axis, const char *by, GPtrArray *taken,
                         RowLabels **labels);
void row_labels_destroy(RowLabels *labels);
/* Adds one more, named as in `by`, unless it is there already. */
Status row_labels_add(RowLabels *labels, const char *name, int *index);

/* Adds the outputs that a record must hold. */
void row_labels_need(const RowLabels *labels, GPtrArray *names);
/* The index of the one that is printed under this name, or -1. */
int row_labels_find(const RowLabels *labels, const char *name);

void row_labels_start_cell(RowLabels *labels, int cell);
/* Turns to a record, and returns its number of rows. */
size_t row_labels_read(RowLabels *labels, const Bundle *record);
/* A text that only rows with the same labels share. It lasts until the next call. */
const char *row_labels_key(RowLabels *labels, size_t row);
char *row_labels_text(const RowLabels *labels, int index, size_t row);
GStrv row_labels_of(const RowLabels *labels, size_t row);
/* Adds what row_labels_of gave to a row of the sheet. */
void row_labels_add_columns(const RowLabels *labels, GStrv texts, Sheet *sheet);
