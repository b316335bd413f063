#include "analysis/tables/contrast_rows.h"

#include "analysis/people/people_table.h"
#include "analysis/tables/row_labels.h"
#include "model/trials.h"

enum { UNUSED = -1 };

struct ContrastRows {
  RowLabels *labels;
  int columns;                    /* of the table of contrasts */
  int *label_of;                  /* for each of those, or UNUSED */
  int position_label;             /* or UNUSED */
  const Output *trial, *position; /* the second is NULL but for steps */
  TextIndex *values;              /* in the form in which they are compared */
  /* Of the record in hand. */
  size_t count;
  int *codes; /* for each column and row, its value's place among those */
  bool *last; /* whether a step is at the last position of its trial */
};

static Status add_labels(ContrastRows *self, const Table *table, const Contrast *contrast) {
  for (guint i = 0; i < contrast->restrictions->len; i++) {
    const int column = g_array_index(contrast->restrictions, Restriction, i).column;
    if (self->label_of[column] == UNUSED)
      TRY(row_labels_add(self->labels, table->header[column], &self->label_of[column]));
  }
  return PERCEPT_OK;
}

Status contrast_rows_create(const Results *results, const ContrastList *list, bool of_steps,
                            ContrastRows **rows) {
  const char *axis = of_steps ? STEP_AXIS : TRIAL_AXIS;
  const Table *table = list->table;
  ContrastRows *self = *rows = g_new(ContrastRows, 1);
  *self = (ContrastRows){.columns = table->columns,
                         .label_of = g_new(int, table->columns),
                         .trial = stored_column(results, axis, "trial"),
                         .position = of_steps ? stored_column(results, axis, "position") : NULL,
                         .values = text_index_create()};
  for (int column = 0; column < self->columns; column++) self->label_of[column] = UNUSED;
  g_autoptr(GPtrArray) taken = g_ptr_array_new();
  TRY(row_labels_create(results, axis, NULL, taken, &self->labels));
  self->position_label = row_labels_find(self->labels, "position");
  for (guint c = 0; c < list->contrasts->len; c++) {
    const Contrast *contrast = contrast_at(list, c);
    if (contrast->of_steps == of_steps)
      TRY_AT(add_labels(self, table, contrast), "%s:%d: ", table->path, contrast->line);
  }
  return PERCEPT_OK;
}

void contrast_rows_destroy(ContrastRows *self) {
  if (!self) return;
  row_labels_destroy(self->labels);
  text_index_destroy(self->values);
  g_free(self->label_of);
  g_free(self->codes);
  g_free(self->last);
  g_free(self);
}

void contrast_rows_need(const ContrastRows *self, GPtrArray *names) {
  row_labels_need(self->labels, names);
}

void contrast_rows_start_cell(ContrastRows *self, int cell) {
  row_labels_start_cell(self->labels, cell);
}

/* A trial's steps lie together, in order. */
static void mark_last_steps(ContrastRows *self, const Bundle *record) {
  const Column trials = column_of_record(record, self->trial);
  const Column positions = column_of_record(record, self->position);
  self->last = g_renew(bool, self->last, self->count);
  double last = 0;
  for (size_t row = self->count; row-- > 0;) {
    if (column_number(&trials, row) != column_number(&trials, row + 1))
      last = column_number(&positions, row);
    self->last[row] = column_number(&positions, row) == last;
  }
}

void contrast_rows_read(ContrastRows *self, const Bundle *record) {
  self->count = row_labels_read(self->labels, record);
  self->codes = g_renew(int, self->codes, self->count * self->columns);
  for (int column = 0; column < self->columns; column++)
    for (size_t row = 0; self->label_of[column] != UNUSED && row < self->count; row++) {
      g_autofree char *text = row_labels_text(self->labels, self->label_of[column], row);
      g_autofree char *form = compared_form(text);
      self->codes[column * self->count + row] = text_index_add(self->values, form);
    }
  if (self->position) mark_last_steps(self, record);
}

static void keep_matching(const ContrastRows *self, int column, const char *value, GArray *rows) {
  g_autofree char *form = compared_form(value);
  const bool last = self->label_of[column] == self->position_label && g_str_equal(form, "last");
  const int code = text_index_find(self->values, form);
  guint kept = 0;
  for (guint i = 0; i < rows->len; i++) {
    const size_t row = g_array_index(rows, size_t, i);
    if (last ? self->last[row] : self->codes[column * self->count + row] == code)
      g_array_index(rows, size_t, kept++) = row;
  }
  g_array_set_size(rows, kept);
}

GArray *contrast_rows_choose(const ContrastRows *self, const Contrast *contrast, int side) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(size_t));
  for (size_t row = 0; row < self->count; row++) g_array_append_val(rows, row);
  for (guint i = 0; i < contrast->restrictions->len; i++) {
    const Restriction *restriction = &g_array_index(contrast->restrictions, Restriction, i);
    keep_matching(self, restriction->column, restriction->values[side], rows);
  }
  return rows;
}
