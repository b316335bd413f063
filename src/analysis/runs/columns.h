/* One output of a record, read row by row whatever its type. */
#pragma once

#include "model/carried.h"
#include "store/results.h"

typedef struct {
  const Output *output;
  const void *data;
  size_t count;
  const char **texts; /* that the values are or index, once they have been read */
  size_t text_count;
} Column;

/* The output that is the column `name` on a table's axis; NULL if the results have none. */
const Output *stored_column(const Results *results, const char *axis, const char *name);

/* Enough for its numbers. It points into the record. */
Column column_of_record(const Bundle *record, const Output *output);
/* With its texts too, which column_clear frees. `labels` has the model's axes. */
Column column_with_texts(const Bundle *record, const Bundle *labels, const Output *output);
void column_clear(Column *column);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Column, column_clear)

static inline bool output_gives_texts(const Output *output) {
  return output->type == VALUE_TEXT || output->source;
}
/* NaN and "" for what is missing. */
double column_number(const Column *column, size_t row);
const char *column_text(const Column *column, size_t row);
bool column_has_numbers(const Column *column);

/* The user's own columns, in the table of trials of one of the study's cells. */
Carried carried_of_cell(const Results *results, int cell);
